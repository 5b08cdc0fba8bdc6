//! Serves a site of any size with 100 links a page, prints its port, and logs each path.
//!
//! Usage: `generated_site PAGES DELAY_MS [flawed]`. A flawed site has a sitemap, dead links and
//! redirects among its weakest pages, and a thousand mixes of issues.

use std::fmt::Write as _;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::time::Duration;

const MENU_LINKS: u64 = 20;
const CHILDREN: u64 = 10;
const RELATED_LINKS: u64 = 70;
const SYLLABLES: [&str; 16] = [
    "an", "bor", "cal", "dun", "el", "fir", "gar", "hal", "is", "kel", "lor", "mar", "nor", "os",
    "per", "sel",
];
const SITEMAP_ENTRIES: u64 = 50_000;
/// Each is on one page in four of a flawed site: what is replaced, and by what.
const FLAWS: [(&str, &str); 10] = [
    ("<title>", "<title>A title that goes on for far longer than any result can show: "),
    ("name=\"description\"", "name=\"summary\""),
    ("name=\"viewport\"", "name=\"view\""),
    (" lang=\"en\"", ""),
    ("h1>", "p>"),
    ("h2>", "h4>"),
    ("</main>", "<img src=\"/logo.png\"></main>"),
    ("</main>", "<a href=\"/\">click here</a></main>"),
    ("</main>", "<input name=\"q\"></main>"),
    ("</head>", "<meta name=\"robots\" content=\"noindex\"></head>"),
];

#[derive(Clone, Copy)]
struct Site {
    pages: u64,
    delay: Duration,
    is_flawed: bool,
    address: SocketAddr,
}

fn main() -> io::Result<()> {
    let argument = |index| std::env::args().nth(index).and_then(|text| text.parse().ok());
    let (Some(pages), Some(delay)) = (argument(1), argument(2)) else {
        return Err(io::Error::other("usage: generated_site PAGES DELAY_MS [flawed]"));
    };
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let site = Site {
        pages,
        delay: Duration::from_millis(delay),
        is_flawed: std::env::args().any(|argument| argument == "flawed"),
        address: listener.local_addr()?,
    };
    println!("{}", site.address.port());
    for stream in listener.incoming() {
        let stream = stream?;
        std::thread::spawn(move || site.serve(stream));
    }
    Ok(())
}

impl Site {
    fn serve(self, mut stream: TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let mut lines = BufReader::new(stream.try_clone()?).lines().map_while(Result::ok);
        while let Some(request) = lines.next() {
            lines.find(String::is_empty);
            let path = request.split(' ').nth(1).unwrap_or_default();
            io::stderr().write_all(format!("{path}\n").as_bytes())?;
            let (head, body) = self.answer(path);
            std::thread::sleep(self.delay);
            let length = body.len();
            let answer = format!("HTTP/1.1 {head}\r\nContent-Length: {length}\r\n\r\n{body}");
            stream.write_all(answer.as_bytes())?;
        }
        Ok(())
    }

    /// The status with any headers, and the body.
    fn answer(self, path: &str) -> (&'static str, String) {
        const HTML: &str = "200 OK\r\nContent-Type: text/html; charset=utf-8";
        const XML: &str = "200 OK\r\nContent-Type: application/xml";
        let number = if path == "/" {
            Some(0)
        } else {
            path.rsplit('-').next().and_then(|end| end.parse().ok())
        };
        let is_broken = |number: u64| self.is_flawed && number > self.pages / 2 && number % 10 == 9;
        match number.filter(|&number| number < self.pages) {
            None if self.is_flawed && path == "/sitemap.xml" => (XML, self.sitemap_index()),
            Some(part) if path.starts_with("/sitemap-") => (XML, self.sitemap(part)),
            Some(number) if !is_broken(number) => {
                (HTML, self.flaw(number, page(number, self.pages)))
            }
            Some(number) if number % 20 == 9 => {
                ("301 Moved Permanently\r\nLocation: /", String::new())
            }
            _ => ("404 Not Found", String::new()),
        }
    }

    fn flaw(self, number: u64, html: String) -> String {
        let mut random = Random(number.rotate_left(32));
        let flaws = FLAWS
            .iter()
            .filter(|_| self.is_flawed && number > 0 && random.next().is_multiple_of(4));
        flaws.fold(html, |html, (sound, flawed)| html.replace(sound, flawed))
    }

    fn sitemap_index(self) -> String {
        let parts = 0..self.pages.div_ceil(SITEMAP_ENTRIES);
        self.xml("sitemapindex", "sitemap", parts.map(|part| format!("/sitemap-{part}")))
    }

    fn sitemap(self, part: u64) -> String {
        let numbers = (part * SITEMAP_ENTRIES..self.pages).take(SITEMAP_ENTRIES as usize);
        self.xml("urlset", "url", numbers.map(|number| path(number, &name(number))))
    }

    fn xml(self, root: &str, element: &str, paths: impl Iterator<Item = String>) -> String {
        let entry =
            |path| format!("<{element}><loc>http://{}{path}</loc></{element}>", self.address);
        let entries: String = paths.map(entry).collect();
        format!("<{root} xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">{entries}</{root}>")
    }
}

/// A menu, the page's children in a tree that reaches every page, and links at random.
fn page(number: u64, pages: u64) -> String {
    let mut random = Random(number);
    let (title, description) = (name(number), random.words(14));
    let mut html = format!(
        "<!doctype html><html lang=\"en\"><head><title>{title} {number} | The generated site</title>\
         <meta name=\"description\" content=\"{description}\">\
         <meta name=\"viewport\" content=\"width=device-width\"></head><body><nav>"
    );
    (0..MENU_LINKS).for_each(|target| link(&mut html, target % pages));
    let _ = write!(html, "</nav><main><h1>{title} {number}</h1>");
    for _ in 0..4 {
        let _ = write!(html, "<h2>{}</h2><p>{}</p>", random.words(3), random.words(70));
    }
    (1..=CHILDREN).for_each(|child| link(&mut html, (number * CHILDREN + child) % pages));
    html.push_str("</main><aside>");
    (0..RELATED_LINKS).for_each(|_| link(&mut html, random.next() % pages));
    html + "</aside></body></html>"
}

fn link(html: &mut String, target: u64) {
    let name = if target == 0 { "Home".to_owned() } else { name(target) };
    let _ = write!(html, "<li><a href=\"{}\">{name}</a></li>", path(target, &name));
}

fn path(number: u64, name: &str) -> String {
    match number {
        0 => "/".to_owned(),
        _ => format!("/section{}/{}-{number}", number % 50, name.replace(' ', "-")),
    }
}

fn name(number: u64) -> String {
    Random(!number).words(2)
}

/// SplitMix64.
struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    fn words(&mut self, count: usize) -> String {
        let mut text = String::new();
        for _ in 0..count {
            let bits = self.next() as usize;
            text.extend((0..2 + bits % 2).map(|place| SYLLABLES[bits >> (4 + 4 * place) & 15]));
            text.push(' ');
        }
        text.pop();
        text
    }
}
