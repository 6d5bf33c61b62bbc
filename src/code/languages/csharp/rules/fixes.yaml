# What to call instead. The first entry that fits a finding is added to its fix.
language: csharp

fixes:
  - category: command
    advice: >-
      Name a fixed program, and add each word with `ProcessStartInfo.ArgumentList.Add(name)`.
  - category: sql
    matches: "Raw"
    advice: >-
      Use `FromSqlInterpolated($"… WHERE Id = {id}")` or `ExecuteSqlInterpolated`, which bind their values.
  - category: sql
    matches: "DbConnection"
    advice: >-
      For example, `connection.Query("… WHERE Id = @id", new { id })`.
  - category: sql
    advice: >-
      Write `@id` in the text, and call `command.Parameters.AddWithValue("@id", id)`.
  - category: path
    advice: >-
      For example, `var full = Path.GetFullPath(name, root)`, and go on only if `full.StartsWith(root + Path.DirectorySeparatorChar)`.
  - category: request
    advice: >-
      For example, go on only if `Hosts.Contains(new Uri(address).Host)`, and follow no redirects.
  - category: redirect
    advice: >-
      Use `LocalRedirect(to)`, or go on only if `Url.IsLocalUrl(to)`.
  - category: html
    advice: >-
      Write `@value` in place of `Html.Raw(value)`, or use `HtmlEncoder.Default.Encode(value)`.
  - category: deserialize
    advice: >-
      Use `JsonSerializer.Deserialize<Order>(text)`, or `TypeNameHandling.None` in Json.NET.
  - category: xml
    advice: >-
      Set `DtdProcessing = DtdProcessing.Prohibit` and `XmlResolver = null`.
  - category: regex
    advice: >-
      Use `Regex.Escape(text)`.
