//! Rows in the binary format of Postgres's `COPY`.

use sqlx::PgConnection;

use crate::error::Result;

const HEADER: &[u8] = b"PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0";
const TRAILER: &[u8] = &[0xff, 0xff];
const INT4_OID: i32 = 23;
const TEXT_OID: i32 = 25;

#[derive(Debug, Default)]
pub struct Rows(Vec<u8>);

pub trait Field {
    fn write(&self, out: &mut Vec<u8>);
}

impl Rows {
    pub fn push(&mut self, fields: &[&dyn Field]) {
        self.0.extend((fields.len() as i16).to_be_bytes());
        fields.iter().for_each(|field| field.write(&mut self.0));
    }

    pub fn append(&mut self, more: &Self) {
        self.0.extend_from_slice(&more.0);
    }

    pub fn bytes(&self) -> usize {
        self.0.len()
    }

    pub async fn send(
        &self,
        connection: &mut PgConnection,
        table: &str,
        columns: &str,
    ) -> Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let statement = format!("COPY {table} ({columns}) FROM STDIN (FORMAT binary)");
        let mut copy = connection.copy_in_raw(&statement).await?;
        copy.send([HEADER, &self.0, TRAILER].concat()).await?;
        copy.finish().await?;
        Ok(())
    }
}

impl Field for &[u8] {
    fn write(&self, out: &mut Vec<u8>) {
        out.extend((self.len() as i32).to_be_bytes());
        out.extend_from_slice(self);
    }
}

impl Field for &str {
    fn write(&self, out: &mut Vec<u8>) {
        // One NUL would fail the whole batch.
        if self.contains('\0') {
            return self.replace('\0', "").as_bytes().write(out);
        }
        self.as_bytes().write(out);
    }
}

impl Field for bool {
    fn write(&self, out: &mut Vec<u8>) {
        [u8::from(*self)].as_slice().write(out);
    }
}

macro_rules! integer_fields {
    ($($integer:ty),*) => {$(
        impl Field for $integer {
            fn write(&self, out: &mut Vec<u8>) {
                self.to_be_bytes().as_slice().write(out);
            }
        }
    )*};
}

integer_fields!(u16, u32, i64);

impl<T: Field> Field for Option<T> {
    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Some(value) => value.write(out),
            None => out.extend((-1_i32).to_be_bytes()),
        }
    }
}

/// JSON text, for a column of the type `jsonb`.
pub struct Jsonb(pub String);

impl Field for Jsonb {
    fn write(&self, out: &mut Vec<u8>) {
        const VERSION: u8 = 1;
        [&[VERSION], self.0.as_bytes()].concat().as_slice().write(out);
    }
}

pub struct Integers<I>(pub I);
pub struct Texts<I>(pub I);

impl<I: ExactSizeIterator<Item = u32> + Clone> Field for Integers<I> {
    fn write(&self, out: &mut Vec<u8>) {
        write_array(INT4_OID, self.0.clone(), out);
    }
}

impl<'a, I: ExactSizeIterator<Item = &'a str> + Clone> Field for Texts<I> {
    fn write(&self, out: &mut Vec<u8>) {
        write_array(TEXT_OID, self.0.clone(), out);
    }
}

fn write_array(
    element_type: i32,
    elements: impl ExactSizeIterator<Item = impl Field>,
    out: &mut Vec<u8>,
) {
    let start = out.len();
    let (size, dimensions, has_nulls, first_index) = (0, 1, 0, 1);
    for number in [size, dimensions, has_nulls, element_type, elements.len() as i32, first_index] {
        out.extend(number.to_be_bytes());
    }
    elements.for_each(|element| element.write(out));
    let size = (out.len() - start - 4) as i32;
    out[start..start + 4].copy_from_slice(&size.to_be_bytes());
}
