//! Android's compiled XML, as laid out in AOSP's `ResourceTypes.h`.
//!
//! The crates for it panic on bad input, drop the attribute ids that Android goes by, or need a
//! newer Rust.

use super::little_endian::{u16_at, u32_at};

const STRING_POOL: u16 = 0x0001;
const DOCUMENT: u16 = 0x0003;
const START_ELEMENT: u16 = 0x0102;
const END_ELEMENT: u16 = 0x0103;
const RESOURCE_MAP: u16 = 0x0180;

const TYPE_NULL: u8 = 0x00;
const TYPE_STRING: u8 = 0x03;
const TYPE_FLOAT: u8 = 0x04;
const TYPE_DECIMAL: u8 = 0x10;
const TYPE_HEXADECIMAL: u8 = 0x11;
const TYPE_BOOLEAN: u8 = 0x12;

const CHUNK_HEADER_BYTES: usize = 8;
const ATTRIBUTE_BYTES: usize = 20;
const UTF8_FLAG: u32 = 1 << 8;
const NO_STRING: u32 = u32::MAX;
/// Longer strings are not decoded, or one of them used over and over would cost without bound.
const MAX_STRING_UNITS: usize = 1024;

pub fn is_binary(bytes: &[u8]) -> bool {
    u16_at(bytes, 0) == Some(DOCUMENT)
}

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Text(String),
    Integer(u32),
    Float(f32),
    Boolean(bool),
    /// Usually a reference to a resource, which may differ from handset to handset.
    Unknown,
}

/// Calls `visit` with each element and the names from the root down to it, as far as `max_depth`.
/// `None` if the document is garbled.
pub fn walk(
    bytes: &[u8],
    max_depth: usize,
    mut visit: impl FnMut(&[&str], &Element),
) -> Option<()> {
    let document = Chunk::first_of(bytes).filter(|chunk| chunk.kind == DOCUMENT)?;
    let mut rest = document.body();
    let mut strings = None;
    let mut ids: &[u8] = &[];
    let mut names = Vec::new();
    let mut depth = 0_usize;
    loop {
        let chunk = Chunk::first_of(rest)?;
        rest = &rest[chunk.bytes.len()..];
        match chunk.kind {
            STRING_POOL if depth == 0 => strings = Some(Strings::new(&chunk)?),
            RESOURCE_MAP if depth == 0 => ids = chunk.body(),
            START_ELEMENT => {
                depth += 1;
                if depth <= max_depth {
                    let strings = strings.as_ref()?;
                    let element = Element::new(chunk.body(), strings, ids)?;
                    names.push(strings.get(u32_at(chunk.body(), 4)?)?);
                    let path: Vec<&str> = names.iter().map(String::as_str).collect();
                    visit(&path, &element);
                }
            }
            END_ELEMENT => {
                depth = depth.checked_sub(1)?;
                names.truncate(depth);
                if depth == 0 {
                    return Some(());
                }
            }
            _ => {}
        }
    }
}

struct Chunk<'a> {
    kind: u16,
    header_bytes: usize,
    bytes: &'a [u8],
}

impl<'a> Chunk<'a> {
    fn first_of(bytes: &'a [u8]) -> Option<Self> {
        let kind = u16_at(bytes, 0)?;
        let header_bytes = usize::from(u16_at(bytes, 2)?);
        let bytes = bytes.get(..u32_at(bytes, 4)? as usize)?;
        let fits = (CHUNK_HEADER_BYTES..=bytes.len()).contains(&header_bytes);
        fits.then_some(Self {
            kind,
            header_bytes,
            bytes,
        })
    }

    fn body(&self) -> &'a [u8] {
        &self.bytes[self.header_bytes..]
    }
}

struct Strings<'a> {
    offsets: &'a [[u8; 4]],
    data: &'a [u8],
    is_utf8: bool,
}

impl<'a> Strings<'a> {
    fn new(pool: &Chunk<'a>) -> Option<Self> {
        let count = u32_at(pool.bytes, 8)? as usize;
        Some(Self {
            offsets: pool.body().as_chunks().0.get(..count)?,
            data: pool.bytes.get(u32_at(pool.bytes, 20)? as usize..)?,
            is_utf8: u32_at(pool.bytes, 16)? & UTF8_FLAG != 0,
        })
    }

    fn get(&self, index: u32) -> Option<String> {
        let offset = u32::from_le_bytes(*self.offsets.get(index as usize)?);
        let bytes = self.data.get(offset as usize..)?;
        if self.is_utf8 {
            // The length in UTF-16 comes first.
            let (_, bytes) = split_utf8_length(bytes)?;
            let (length, bytes) = split_utf8_length(bytes)?;
            let text = bytes.get(..length).filter(|_| length <= MAX_STRING_UNITS)?;
            Some(String::from_utf8_lossy(text).into_owned())
        } else {
            // A length that needs a second unit has its top bit set, so it is past the limit too.
            let length = usize::from(u16_at(bytes, 0)?);
            let (units, _) = bytes[2..].as_chunks();
            let units = units.get(..length).filter(|_| length <= MAX_STRING_UNITS)?;
            let units: Vec<u16> = units.iter().copied().map(u16::from_le_bytes).collect();
            Some(String::from_utf16_lossy(&units))
        }
    }
}

fn split_utf8_length(bytes: &[u8]) -> Option<(usize, &[u8])> {
    match bytes {
        [short @ ..0x80, rest @ ..] => Some((usize::from(*short), rest)),
        [high, low, rest @ ..] => Some((u16::from_be_bytes([high & 0x7f, *low]).into(), rest)),
        _ => None,
    }
}

pub struct Element<'a> {
    attributes: Vec<Attribute>,
    strings: &'a Strings<'a>,
    /// The resource id of each of the pool's first strings.
    ids: &'a [[u8; 4]],
}

struct Attribute {
    namespace: u32,
    name: u32,
    raw_text: u32,
    data_type: u8,
    data: u32,
}

impl<'a> Element<'a> {
    fn new(body: &[u8], strings: &'a Strings, ids: &'a [u8]) -> Option<Self> {
        let field = |offset| u16_at(body, offset).map(usize::from);
        let (start, stride, count) = (field(8)?, field(10)?, field(12)?);
        if count > 0 && stride < ATTRIBUTE_BYTES {
            return None;
        }
        let attributes = (0..count).map(|index| {
            let bytes = body.get(start + index * stride..)?;
            Some(Attribute {
                namespace: u32_at(bytes, 0)?,
                name: u32_at(bytes, 4)?,
                raw_text: u32_at(bytes, 8)?,
                data_type: *bytes.get(15)?,
                data: u32_at(bytes, 16)?,
            })
        });
        Some(Self {
            attributes: attributes.collect::<Option<_>>()?,
            strings,
            ids: ids.as_chunks().0,
        })
    }

    /// One of Android's own attributes. It goes by id, since shrinkers blank or change the names.
    pub fn android(&self, id: u32) -> Option<Value> {
        let attribute = self
            .attributes
            .iter()
            .find(|attribute| self.ids.get(attribute.name as usize) == Some(&id.to_le_bytes()))?;
        let data = attribute.data;
        Some(match attribute.data_type {
            TYPE_NULL => return None,
            TYPE_STRING => self.strings.get(data).map_or(Value::Unknown, Value::Text),
            TYPE_FLOAT => Value::Float(f32::from_bits(data)),
            TYPE_DECIMAL | TYPE_HEXADECIMAL => Value::Integer(data),
            TYPE_BOOLEAN => Value::Boolean(data != 0),
            _ => Value::Unknown,
        })
    }

    /// The text of an attribute that has no namespace, and so no id.
    pub fn plain(&self, name: &str) -> Option<Value> {
        let attribute = self.attributes.iter().find(|attribute| {
            attribute.namespace == NO_STRING
                && self.strings.get(attribute.name).as_deref() == Some(name)
        })?;
        let text = match attribute {
            Attribute {
                raw_text: NO_STRING,
                data_type: TYPE_STRING,
                data,
                ..
            } => self.strings.get(*data),
            _ => self.strings.get(attribute.raw_text),
        };
        Some(text.map_or(Value::Unknown, Value::Text))
    }
}

impl Value {
    pub fn text(self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text),
            Self::Integer(number) => Some(number.to_string()),
            // The compiler takes a version like "5.0" for a number. `Debug` keeps its ".0".
            Self::Float(number) => Some(format!("{number:?}")),
            Self::Boolean(flag) => Some(flag.to_string()),
            Self::Unknown => None,
        }
    }

    pub fn integer(self) -> Option<u32> {
        match self {
            Self::Integer(number) => Some(number),
            _ => None,
        }
    }

    pub fn boolean(self) -> Option<bool> {
        match self {
            Self::Boolean(flag) => Some(flag),
            Self::Integer(number) => Some(number != 0),
            Self::Text(text) => text.to_ascii_lowercase().parse().ok(),
            Self::Float(_) | Self::Unknown => None,
        }
    }
}
