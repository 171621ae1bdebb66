//! Compiles a tree of elements to Android's binary XML, with its strings in UTF-16.

pub const STRING_POOL: u16 = 0x0001;
pub const START_ELEMENT: u16 = 0x0102;
pub const RESOURCE_MAP: u16 = 0x0180;
const DOCUMENT: u16 = 0x0003;
const START_NAMESPACE: u16 = 0x0100;
const END_NAMESPACE: u16 = 0x0101;
const END_ELEMENT: u16 = 0x0103;

pub const NONE: u32 = u32::MAX;
const NAMESPACE: &str = "http://schemas.android.com/apk/res/android";

/// Android's own attributes with their resource ids. They open the string pool, in this order.
pub const ANDROID_ATTRIBUTES: [(&str, u32); 9] = [
    ("name", 0x0101_0003),
    ("debuggable", 0x0101_000f),
    ("value", 0x0101_0024),
    ("minSdkVersion", 0x0101_020c),
    ("versionCode", 0x0101_021b),
    ("versionName", 0x0101_021c),
    ("testOnly", 0x0101_0272),
    ("isSplitRequired", 0x0101_0591),
    ("shell", 0x0101_0594),
];

#[derive(Debug, Clone)]
pub enum Value {
    Text(String),
    Integer(u32),
    Boolean(bool),
}

#[derive(Debug, Clone)]
pub struct Element {
    name: &'static str,
    attributes: Vec<(&'static str, Value)>,
    pub children: Vec<Element>,
}

impl Element {
    pub fn new<const N: usize>(name: &'static str, attributes: [(&'static str, Value); N]) -> Self {
        Self {
            name,
            attributes: attributes.into(),
            children: Vec::new(),
        }
    }

    pub fn set(&mut self, name: &'static str, value: Value) {
        self.attributes.retain(|(other, _)| *other != name);
        self.attributes.push((name, value));
    }

    pub fn compile(&self) -> Vec<u8> {
        let mut pool = Pool(ANDROID_ATTRIBUTES.map(|(name, _)| name).into());
        let namespace = words(&[pool.index("android"), pool.index(NAMESPACE)]);
        let elements = self.nodes(&mut pool);
        let body = [
            pool.compile(),
            chunk(
                RESOURCE_MAP,
                &[],
                &words(&ANDROID_ATTRIBUTES.map(|(_, id)| id)),
            ),
            node(START_NAMESPACE, &namespace),
            elements,
            node(END_NAMESPACE, &namespace),
        ];
        chunk(DOCUMENT, &[], &body.concat())
    }

    fn nodes<'a>(&'a self, pool: &mut Pool<'a>) -> Vec<u8> {
        let mut attributes = Vec::new();
        for (name, value) in &self.attributes {
            let name = pool.index(name);
            let is_android = (name as usize) < ANDROID_ATTRIBUTES.len();
            let namespace = if is_android {
                pool.index(NAMESPACE)
            } else {
                NONE
            };
            let (raw_text, data_type, data) = match value {
                Value::Text(text) => (pool.index(text), 0x03, pool.index(text)),
                Value::Integer(number) => (NONE, 0x10, *number),
                Value::Boolean(flag) => (NONE, 0x12, if *flag { u32::MAX } else { 0 }),
            };
            attributes.push([namespace, name, raw_text, data_type << 24 | 8, data]);
        }
        // Android finds attributes only if they are in the order of their ids.
        attributes.sort_by_key(|[_, name, ..]| *name);

        let name = pool.index(self.name);
        // The attributes start at byte 20, and each is 20 bytes long.
        let mut start = words(&[NONE, name, 20 << 16 | 20, attributes.len() as u32, 0]);
        start.extend(words(attributes.as_flattened()));
        let mut nodes = node(START_ELEMENT, &start);
        for child in &self.children {
            nodes.extend(child.nodes(pool));
        }
        nodes.extend(node(END_ELEMENT, &words(&[NONE, name])));
        nodes
    }
}

struct Pool<'a>(Vec<&'a str>);

impl<'a> Pool<'a> {
    fn index(&mut self, text: &'a str) -> u32 {
        let known = self.0.iter().position(|other| *other == text);
        known.unwrap_or_else(|| {
            self.0.push(text);
            self.0.len() - 1
        }) as u32
    }

    fn compile(&self) -> Vec<u8> {
        let (mut offsets, mut data) = (Vec::new(), Vec::new());
        for text in &self.0 {
            offsets.push(data.len() as u32);
            let length = text.encode_utf16().count() as u16;
            let units = [length].into_iter().chain(text.encode_utf16()).chain([0]);
            data.extend(units.flat_map(u16::to_le_bytes));
        }
        data.resize(data.len().next_multiple_of(4), 0);
        let count = self.0.len() as u32;
        let header = [count, 0, 0, 28 + 4 * count, 0];
        chunk(STRING_POOL, &header, &[words(&offsets), data].concat())
    }
}

/// A chunk that is on line 1 and has no comment.
fn node(kind: u16, body: &[u8]) -> Vec<u8> {
    chunk(kind, &[1, NONE], body)
}

fn chunk(kind: u16, header: &[u32], body: &[u8]) -> Vec<u8> {
    let header_bytes = 8 + 4 * header.len() as u32;
    let start = [
        header_bytes << 16 | u32::from(kind),
        header_bytes + body.len() as u32,
    ];
    [&words(&start), &words(header), body].concat()
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().copied().flat_map(u32::to_le_bytes).collect()
}
