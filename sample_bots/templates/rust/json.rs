//! A small JSON reader, since a build cannot fetch crates. It expects valid JSON, as the referee
//! sends. To use serde instead, run `cargo vendor`, and build with `cargo build --offline`.

#[derive(Clone, Default)]
pub struct Json {
    /// This value as it was written, such as `7`, `true` or `null`.
    pub source: String,
    /// Of an array, or an object's values.
    pub items: Vec<Json>,
    keys: Vec<Json>,
}

impl Json {
    pub fn parse(line: &str) -> Json {
        value(line, &mut 0)
    }

    pub fn get(&self, key: &str) -> Option<&Json> {
        self.keys.iter().position(|one| one.text() == key).map(|at| &self.items[at])
    }

    pub fn integer(&self) -> i64 {
        self.source.parse().expect("an integer")
    }

    pub fn number(&self) -> f64 {
        self.source.parse().expect("a number")
    }

    /// Of a string, with any escapes left as they are.
    pub fn text(&self) -> &str {
        &self.source[1..self.source.len() - 1]
    }
}

impl std::ops::Index<&str> for Json {
    type Output = Json;

    fn index(&self, key: &str) -> &Json {
        self.get(key).expect(key)
    }
}

/// The next byte, past any space or separator.
fn peek(line: &str, at: &mut usize) -> u8 {
    *at += line[*at..].find(|c| !" \t\r\n,:".contains(c)).expect("more JSON");
    line.as_bytes()[*at]
}

fn value(line: &str, at: &mut usize) -> Json {
    let (mut json, first) = (Json::default(), peek(line, at));
    let (start, bytes) = (*at, line.as_bytes());
    *at += 1;
    match first {
        b'{' | b'[' => {
            while !b"}]".contains(&peek(line, at)) {
                if first == b'{' {
                    json.keys.push(value(line, at));
                }
                json.items.push(value(line, at));
            }
            *at += 1;
        }
        b'"' => {
            while bytes[*at] != b'"' {
                *at += if bytes[*at] == b'\\' { 2 } else { 1 };
            }
            *at += 1;
        }
        _ => *at += line[*at..].find(|c| " \t\r\n,]}".contains(c)).unwrap_or(line.len() - *at),
    }
    json.source = line[start..*at].to_string();
    json
}
