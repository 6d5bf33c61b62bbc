const CRATES = {
  'html-escape': '0.2',
  ammonia: '4',
  htmlescape: '0.3',
  v_htmlescape: '0.15',
  tera: '1',
  handlebars: '6',
  serde_json: '1',
  urlencoding: '2',
  'percent-encoding': '2',
  'shell-escape': '0.1',
  shlex: '1',
  'shell-words': '1',
  regex: '1',
  ldap3: '0.11',
  uuid: '1',
  hex: '0.4',
  'sanitize-filename': '0.6',
};
const WITHOUT_DEFAULTS = ['tera', 'ldap3'];

export const rust = {
  name: 'rust',
  language: 'rust',
  files: {
    'Cargo.toml': `[package]\nname = "trial"\nedition = "2021"\n[[bin]]\nname = "trial"\npath = "main.rs"
[profile.dev]\ndebug = false\n[dependencies]\n${Object.entries(CRATES)
      .map(
        ([name, version]) =>
          `${name} = { version = "${version}", default-features = ${!WITHOUT_DEFAULTS.includes(name)} }`,
      )
      .join('\n')}`,
  },
  run: 'cargo run --quiet',
  spell: (symbol) => symbol.replaceAll('.', '::'),
  program: (codes) => ({
    'main.rs': `#![allow(deprecated)]
use std::path::{Component, Path};
fn main() {
  let calls: Vec<fn(&str) -> Option<String>> = vec![${codes.map((code) => `|x| Some((${code}).to_string())`).join(',\n')}];
  for (j, line) in std::fs::read_to_string("inputs").unwrap().lines().enumerate() {
    let x = String::from_utf8(hex::decode(line).unwrap()).unwrap();
    for (i, call) in calls.iter().enumerate() {
      if let Some(out) = call(&x) { println!("= {} {} {}", i, j, hex::encode(out)); }
    }
  }
}`,
  }),
  sanitizers: {
    '{std.path.Path.file_name,*.extension,*.file_stem}': 'Path::new(x).$N()?.to_str()?',
    'std.path.Component.Normal':
      'match Path::new(x).components().next()? { Component::Normal(name) => name.to_str()?, _ => return None }',
    'html_escape.encode_{text,safe,quoted_attribute,double_quoted_attribute}': '$S(x)',
    '{ammonia.{clean,clean_text},htmlescape.encode_minimal,v_htmlescape.escape,tera.escape_html}': '$S(x)',
    '{handlebars.html_escape,sanitize_filename.sanitize,urlencoding.encode,regex.escape,ldap3.ldap_escape}': '$S(x)',
    '{shlex.quote,shell_words.quote,hex.encode}': '$S(x)',
    '{serde_json.to_string,shlex.try_quote,uuid.Uuid.parse_str}': '$S(x).ok()?',
    'shell_escape.{escape,unix.escape}': '$S(x.into())',
    'percent_encoding.utf8_percent_encode when NON_ALPHANUMERIC': '$S(x, percent_encoding::NON_ALPHANUMERIC)',
  },
};
