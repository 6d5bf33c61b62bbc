# What to call instead. The first entry that fits a finding is added to its fix.
language: rust

fixes:
  - category: command
    advice: >-
      For example, `Command::new("convert").arg("--").arg(name)` in place of `sh -c`.
  - category: sql
    matches: "sqlx"
    advice: >-
      For example, `sqlx::query("… WHERE id = $1").bind(id)`.
  - category: sql
    matches: "diesel"
    advice: >-
      For example, `sql_query("… WHERE id = $1").bind::<Integer, _>(id)`.
  - category: sql
    advice: >-
      For example, `execute("… WHERE id = ?1", params![id])` in rusqlite.
  - category: path
    advice: >-
      For example, `let full = root.join(name).canonicalize()?`, and go on only if `full.starts_with(root)`.
  - category: request
    advice: >-
      For example, parse it with `Url::parse`, and go on only if `host_str()` is in a fixed list.
  - category: html
    advice: >-
      Render with Askama or Tera, or use `html_escape::encode_safe(value)`.
  - category: regex
    advice: >-
      Use `regex::escape(text)`.
