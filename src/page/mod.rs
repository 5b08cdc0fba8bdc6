//! Bytes in, facts out: HTML, URLs, robots.txt and sitemaps. Nothing here does I/O, and broken
//! input gives facts about what is broken, never an error.

mod blocks;
pub mod challenge;
pub mod charset;
pub mod codes;
pub mod compression;
mod dates;
pub mod directives;
pub mod extract;
mod facts;
mod flaws;
pub mod hashes;
pub mod headers;
mod html;
mod json_ld;
pub mod keywords;
pub mod llms;
mod not_found;
mod parse;
pub mod patterns;
pub mod pixels;
mod references;
pub mod robots;
mod schema;
pub mod scripts;
pub mod sitemap;
mod survey;
pub mod text;
pub mod url_list;
pub mod urls;
pub mod words;

pub use facts::*;
pub use flaws::{Flaw, Flaws};
pub use parse::{Parsed, Response, header_facts, looks_like_html, parse};
pub use references::*;
pub use survey::*;
