# The kinds of flaw that every language's rules refer to, and the symbols that templates are translated to.
categories:
  command:
    rule: command-injection
    title: Command injection
    cwe: 78
    severity: critical
    message: a command that the system runs
    fix: Run a fixed program with a list of arguments and no shell, and choose any variable part from an allow-list.
    safe_when: number
  code:
    rule: code-injection
    title: Code injection
    cwe: 94
    severity: critical
    message: text that is evaluated as code
    fix: Parse the input as data, such as JSON or a number, or look the action up in a fixed table.
    safe_when: number
  sql:
    rule: sql-injection
    title: SQL injection
    cwe: 89
    severity: high
    message: the text of a SQL query
    fix: Keep the query text constant and bind values as parameters. Choose table and column names from an allow-list.
    safe_when: number
  nosql:
    rule: nosql-injection
    title: NoSQL injection
    cwe: 943
    severity: high
    message: a database filter, where it can bring its own operators or code
    fix: Convert each value to a string or a number before it enters the filter, and do not use $where.
    safe_when: number
  ldap:
    rule: ldap-injection
    title: LDAP injection
    cwe: 90
    severity: high
    message: an LDAP filter
    fix: Pass values as filter arguments, or escape them with the directory library's filter encoder.
    safe_when: number
  xpath:
    rule: xpath-injection
    title: XPath injection
    cwe: 643
    severity: high
    message: an XPath expression
    fix: Keep the expression constant and bind values as XPath variables.
    safe_when: number
  path:
    rule: path-traversal
    title: Path traversal
    cwe: 22
    severity: high
    message: a file path
    fix: Resolve the path and check that it starts with the intended folder and a separator.
    safe_when: number
  request:
    rule: server-side-request-forgery
    title: Server-side request forgery
    cwe: 918
    severity: high
    message: the address of an outbound request
    fix: Fix the scheme and host in code, or check the parsed host against an allow-list.
    safe_when: [number, fixed_host]
  redirect:
    rule: open-redirect
    title: Open redirect
    cwe: 601
    severity: medium
    message: the target of a redirect
    fix: Redirect only to a path on this site, or check the parsed host against an allow-list.
    safe_when: [number, fixed_host]
  html:
    rule: cross-site-scripting
    title: Cross-site scripting
    cwe: 79
    severity: high
    message: HTML that is written without escaping
    fix: Escape the value for its place in the page, or render it through a template with escaping on.
    origins: [request, stored]
    safe_when: number
  template:
    rule: template-injection
    title: Template injection
    cwe: 1336
    severity: critical
    message: the source text of a template
    fix: Keep the template's text constant and pass the input to it as a variable.
    # An error's message often quotes the input that caused it.
    origins: [request, error]
    safe_when: number
  deserialize:
    rule: unsafe-deserialization
    title: Unsafe deserialisation
    cwe: 502
    severity: critical
    message: a deserialiser that can build arbitrary objects
    fix: Use a format that holds only data, such as JSON, or the library's safe loader.
    safe_when: number
  xml:
    rule: xml-external-entities
    title: XML external entities
    cwe: 611
    severity: high
    message: an XML parser that resolves entities
    fix: Turn off document type declarations and external entities in the parser.
    safe_when: number
  regex:
    rule: regex-injection
    title: Regular expression injection
    cwe: 1333
    severity: medium
    message: the pattern of a regular expression
    fix: Escape the input before it enters the pattern, or compare it as plain text.
    safe_when: number

sinks:
  - { symbol: template.raw, category: html }
  - { symbol: template.evaluate, category: template }
  - { symbol: template.output, category: html, flag: templates_unescaped }
  - { symbol: template.placed, category: html, confidence: low, severity: medium }
  # What any handler returns: headers in a list beside a body and a status, or in a map as a cloud function gives them.
  - symbol: handler.returned
    category: redirect
    field: &redirecting [Location, location, Refresh, refresh]
    when: { field: "1", matches: &redirects "[{,](location|refresh)=" }
    unless: { field: "0", equals: [201, 202] }
  - symbol: handler.returned
    category: redirect
    field: *redirecting
    when: { field: "2", matches: *redirects }
    unless: { field: "1", equals: [201, 202] }
  - symbol: handler.returned
    category: redirect
    field: *redirecting
    when: { field: headers, matches: *redirects }
    unless: { field: statusCode, equals: [201, 202] }

sources:
  - { symbol: template.request, traits: text }

sanitizers:
  # It also stands for filters that do more than escape.
  - { symbol: template.escape, entities: '<>&"''', hinders: html }
  - symbol: template.json
    without: "<>&'"
    ensures: [json, script_safe]
    source: https://jinja.palletsprojects.com/en/stable/templates/#jinja-filters.tojson
  - symbol: template.script_text
    without: '<>&"''`'
    ensures: [single_escaped, double_escaped]
    source: https://docs.djangoproject.com/en/stable/ref/templates/builtins/#escapejs

renders:
  - { symbol: template.include, escapes: as_caller }
