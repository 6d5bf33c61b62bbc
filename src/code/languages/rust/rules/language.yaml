# Rust's own containers and text functions. `Option`, `Result` and smart pointers are removed by the lowering.
safe_types:
  - "{i8,i16,i32,i64,i128,isize,u8,u16,u32,u64,u128,usize,f32,f64,bool}"
  - "{uuid.Uuid,sqlx.types.Uuid,std.net.{IpAddr,Ipv4Addr,Ipv6Addr},chrono.{DateTime,NaiveDate,NaiveDateTime},rust_decimal.Decimal}"

aliases:
  - { symbol: std.path.PathBuf, is: std.path.Path }
  - { symbol: "{tokio.fs,async_std.fs,fs_err}", is: std.fs }
  - { symbol: "{tokio.process,async_std.process}", is: std.process }
  - { symbol: "{fancy_regex,regex.bytes}", is: regex }
  - { symbol: reqwest.Url, is: url.Url }

returns:
  - { symbol: "std.path.Path.{new,from,join,canonicalize,clean,to_path_buf,with_extension}", type: std.path.Path }
  - { symbol: std.fs.canonicalize, type: std.path.Path }
  - { symbol: regex.Regex.new, type: regex.Regex }

builtins:
  - { symbol: std.process.exit, does: exit }
  - { symbol: Vec.from, does: new_list }
  - { symbol: "{HashSet,std.collections.HashSet}.from", does: new_set }
  - { symbol: "char.{from,from_u32}", does: from_code }
  - { symbol: "{HashMap,std.collections.HashMap}.from", does: new_map }
  - { symbol: "{i32,i64,u16,u32,u64,usize,f64}.{from_str,from_str_radix}", does: to_number }
  - { symbol: "regex.Regex.{is_match,captures}", does: matches }
  - { method: "{to_string,to_str,to_string_lossy,display}", does: to_text }
  - { method: len, does: length }
  - { method: count, does: length, gives: roughly }
  - { method: "{push,push_back}", on: list, does: push }
  - { method: insert, on: list, does: insert, gives: status }
  - { method: insert, on: map, does: exchange }
  - { method: extend, on: [list, map], does: merge }
  - { method: pop, on: list, does: pop }
  - { method: get, on: [list, map], does: get }
  - { method: first, on: list, does: first }
  - { method: last, on: list, does: last }
  - { method: next, on: list, does: take }
  - { method: nth, on: list, does: element }
  - { method: keys, on: map, does: keys }
  - { method: values, on: map, does: values }
  - { method: enumerate, on: list, does: entries }
  - { method: "{contains,contains_key}", does: contains }
  - { method: for_each, does: each }
  - { method: map, does: map }
  - { method: "{filter_map,flat_map}", does: flat_map }
  - { method: any, on: list, does: any }
  - { method: all, on: list, does: all }
  - { method: and_then, does: then }
  - { method: filter, on: list, does: filter }
  - { method: find, on: list, does: find }
  - { method: split, on: text, does: split }
  - { method: replace, on: text, does: replace }
  - { method: "{to_uppercase,to_ascii_uppercase}", on: text, does: upper }
  - { method: "{to_lowercase,to_ascii_lowercase}", on: text, does: lower }
  - { method: trim, on: text, does: trim }
  - { method: "{trim_start,trim_end}", on: text, does: trim, gives: roughly }
  - { method: starts_with, does: starts_with }
  - { method: ends_with, does: ends_with }
  - { method: "{eq,eq_ignore_ascii_case}", does: equals }

sources:
  - { symbol: "std.env.{args,var,var_os}", origin: local }
  # A file's content is not the input that chose the file.
  - { symbol: "std.fs.{read,read_to_string}", origin: local }

passes:
  - { symbol: std.path.Component.Normal }
  - { symbol: std.path.Path.join, joins: restarting }
  - {
      symbol: "{std.path.Path.{new,from,to_path_buf,with_extension},*.join,url.Url.parse,serde_json.{from_str,from_slice,from_value},String.{from_utf8,from_utf8_lossy}}",
    }
  - {
      symbol: "{std.fs.canonicalize,*.{canonicalize,clean,normalize,absolutize},path_clean.clean}",
      traits: normalised,
      loses: text,
    }
  - { symbol: "{urlencoding.decode,percent_encoding.percent_decode_str}", restores: all }

sanitizers:
  - symbol: "{std.path.{Path.file_name,Component.Normal},*.extension,sanitize_filename.sanitize}"
    ensures: [file_name, no_dot_dot]
    without: /
  - { symbol: "*.file_stem", ensures: file_name, without: / }
  - symbol:
      - html_escape.{encode_safe,encode_quoted_attribute}
      - "{ammonia.clean_text,htmlescape.encode_minimal,v_htmlescape.escape,tera.escape_html,handlebars.html_escape}"
    entities: '<>&"'''
  - { symbol: html_escape.encode_text, entities: "<>&" }
  - { symbol: html_escape.encode_double_quoted_attribute, entities: '<>&"' }
  - { symbol: ammonia.clean, ensures: markup }
  - { symbol: serde_json.to_string, ensures: json }
  - { symbol: urlencoding.encode, only: "-.~%" }
  - {
      symbol: percent_encoding.utf8_percent_encode,
      only: "%",
      when: &whole { argument: 1, matches: "NON_ALPHANUMERIC$" },
    }
  - { symbol: percent_encoding.utf8_percent_encode, hinders: all, unless: *whole }
  - { symbol: "{shell_escape.{escape,unix.escape},shlex.{quote,try_quote},shell_words.quote}", ensures: shell_word }
  - { symbol: regex.escape, clears: regex }
  - { symbol: ldap3.ldap_escape, without: "()*" }
  - { symbol: "{uuid.Uuid.parse_str,hex.encode}", clears: all }
