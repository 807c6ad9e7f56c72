//! The loaded tree.

use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub value: Value,
    /// From 1. Zero for a key that is absent.
    pub line: usize,
    pub style: Style,
    pub span: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Timestamp(String),
    Str(String),
    List(Vec<Node>),
    Map(Vec<Entry>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Block,
    Flow,
    /// Written elsewhere, and brought here by `*name` or `<<`.
    Alias,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Node,
    pub value: Node,
}

static ABSENT: Node = Node {
    value: Value::Null,
    line: 0,
    style: Style::Block,
    span: 0..0,
};

impl Entry {
    pub fn name(&self) -> Cow<'_, str> {
        self.key.text().unwrap_or_default()
    }
}

impl Node {
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| entry.name() == key)
    }

    /// The value under `key`. Absent keys and non-maps give null, so lookups chain.
    pub fn get(&self, key: &str) -> &Node {
        match self.entry(key) {
            Some(entry) => &entry.value,
            None => &ABSENT,
        }
    }

    pub fn at(&self, path: &[impl AsRef<str>]) -> &Node {
        let mut node = self;
        for key in path {
            node = node.get(key.as_ref());
        }
        node
    }

    /// Anything but a map has none.
    pub fn entries(&self) -> &[Entry] {
        match &self.value {
            Value::Map(entries) => entries,
            _ => &[],
        }
    }

    pub fn list(&self) -> Option<&[Node]> {
        match &self.value {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub fn str(&self) -> Option<&str> {
        match &self.value {
            Value::Str(text) => Some(text),
            _ => None,
        }
    }

    /// A whole number that is not negative.
    pub fn count(&self) -> Option<u64> {
        match self.value {
            Value::Int(number) => number.try_into().ok(),
            _ => None,
        }
    }

    /// A scalar as Python's `str` spells it, which is how Hermes turns list entries into names.
    pub fn text(&self) -> Option<Cow<'_, str>> {
        Some(match &self.value {
            Value::Null => "None".into(),
            Value::Bool(true) => "True".into(),
            Value::Bool(false) => "False".into(),
            Value::Int(number) => number.to_string().into(),
            Value::Float(number) => format!("{number:?}").into(),
            Value::Timestamp(text) | Value::Str(text) => text.into(),
            Value::List(_) | Value::Map(_) => return None,
        })
    }

    /// The scalar entries of a list; `None` for anything that is not a list.
    pub fn names(&self) -> Option<Vec<String>> {
        let texts = self.list()?.iter().filter_map(Node::text);
        Some(texts.map(Cow::into_owned).collect())
    }

    /// As [`Node::names`], for settings where a lone string stands for a list of one.
    pub fn one_or_many(&self) -> Vec<String> {
        match self.str() {
            Some(name) => vec![name.to_owned()],
            None => self.names().unwrap_or_default(),
        }
    }

    /// Python's `str` of any value: a list or a map is spelled as Python source.
    pub fn python_str(&self) -> String {
        match &self.value {
            Value::List(items) => {
                let items: Vec<_> = items.iter().map(Node::python_repr).collect();
                format!("[{}]", items.join(", "))
            }
            Value::Map(entries) => {
                let mut pairs = Vec::new();
                for Entry { key, value } in entries {
                    pairs.push(format!("{}: {}", key.python_repr(), value.python_repr()));
                }
                format!("{{{}}}", pairs.join(", "))
            }
            _ => self.text().unwrap_or_default().into_owned(),
        }
    }

    fn python_repr(&self) -> String {
        let Some(text) = self.str() else {
            return self.python_str();
        };
        let text = text.replace('\\', r"\\").replace('\n', r"\n");
        if text.contains('\'') && !text.contains('"') {
            format!("\"{text}\"")
        } else {
            format!("'{}'", text.replace('\'', r"\'"))
        }
    }

    /// Python's truth value.
    pub fn is_truthy(&self) -> bool {
        match &self.value {
            Value::Null => false,
            Value::Bool(value) => *value,
            Value::Int(number) => *number != 0,
            Value::Float(number) => *number != 0.0,
            Value::Timestamp(text) | Value::Str(text) => !text.is_empty(),
            Value::List(items) => !items.is_empty(),
            Value::Map(entries) => !entries.is_empty(),
        }
    }

    /// An on/off switch, which may also be a number or a quoted word.
    pub fn switch(&self) -> Option<bool> {
        match &self.value {
            Value::Bool(_) | Value::Int(_) => Some(self.is_truthy()),
            Value::Str(word) => match word.trim().to_lowercase().as_str() {
                "true" | "1" | "yes" | "on" => Some(true),
                "false" | "0" | "no" | "off" => Some(false),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Null => serde_json::Value::Null,
            Value::Bool(value) => (*value).into(),
            Value::Int(number) => (*number).into(),
            Value::Float(number) => (*number).into(),
            Value::Timestamp(text) | Value::Str(text) => text.as_str().into(),
            Value::List(items) => items.iter().map(Node::to_json).collect(),
            Value::Map(entries) => entries
                .iter()
                .map(|entry| (entry.name(), entry.value.to_json()))
                .collect(),
        }
    }
}

impl From<Value> for Node {
    fn from(value: Value) -> Self {
        Self {
            value,
            ..Self::default()
        }
    }
}
