import { describe, test } from 'vitest';
import { expectMarked } from '../../../../test/support/engine.js';

const IMPORTS = [
  'java.io java.net java.nio.file java.sql java.util java.util.regex java.security javax.crypto jakarta.servlet.http',
  'org.springframework.web.bind.annotation',
].flatMap((packages) => packages.split(' ').map((name) => `import ${name}.*;`));

/** A handler whose `input` is untrusted. */
function handler(body: string): Record<string, string> {
  const parameters = '@RequestParam String input, HttpServletResponse response, HttpSession session, Connection db';
  return {
    'Api.java': `${IMPORTS.join(' ')}
      @RestController class Api { @GetMapping("/") void handle(${parameters}) throws Exception {
      ${body}
    } }`,
  };
}

const TWINS: [rule: string, flawed: string, safe: string][] = [
  [
    'command-injection',
    'Runtime.getRuntime().exec("ping " + input);',
    'Runtime.getRuntime().exec("ping " + Integer.parseInt(input));',
  ],
  [
    'command-injection',
    'new ProcessBuilder(List.of("sh", "-c", input)).start();',
    'if (Set.of("ls", "id").contains(input)) new ProcessBuilder(input).start();',
  ],
  [
    'code-injection',
    'new groovy.lang.GroovyShell().evaluate(input);',
    'new groovy.lang.GroovyShell().evaluate("1 + 1");',
  ],
  [
    'code-injection',
    'new org.springframework.expression.spel.standard.SpelExpressionParser().parseExpression(input);',
    'new org.springframework.expression.spel.standard.SpelExpressionParser().parseExpression("name").getValue(input);',
  ],
  [
    'sql-injection',
    `db.createStatement().executeQuery(String.format("select 1 where a = '%s'", input));`,
    'var s = db.prepareStatement("select 1 where a = ?"); s.setString(1, input); s.executeQuery();',
  ],
  [
    'sql-injection',
    'var q = new StringBuilder("select 1 order by "); q.append(input); db.prepareStatement(q.toString());',
    'if (!input.matches("[a-z_]+")) return; db.prepareStatement("select 1 order by " + input);',
  ],
  [
    'sql-injection',
    'if (Pattern.compile(".+").matcher(input).matches()) db.prepareStatement(input);',
    'if (Pattern.compile("\\\\w+").matcher(input).matches()) db.prepareStatement(input);',
  ],
  ['nosql-injection', 'new org.bson.Document("$where", input);', 'new org.bson.Document("name", input);'],
  [
    'ldap-injection',
    'new javax.naming.directory.InitialDirContext().search("ou=a", "(uid=" + input + ")", null);',
    'new javax.naming.directory.InitialDirContext().search("ou=a", "(uid={0})", new Object[] {input}, null);',
  ],
  [
    'xpath-injection',
    'javax.xml.xpath.XPathFactory.newInstance().newXPath().compile("/a[@b=" + input + "]");',
    'javax.xml.xpath.XPathFactory.newInstance().newXPath().evaluate("/a", input);',
  ],
  [
    'path-traversal',
    'Files.readString(Path.of("/data").resolve(input));',
    'Path p = Path.of("/data").resolve(input).normalize(); if (p.startsWith("/data")) Files.readString(p);',
  ],
  [
    'path-traversal',
    'File f = new File("/data", input); if (f.getPath().startsWith("/data")) new FileReader(f);',
    'new FileReader(new File("/data", new File(input).getName()));',
  ],
  [
    'path-traversal',
    'File f = new File("/data", input); f.getCanonicalPath(); new FileReader(f);',
    'File f = new File("/data", input); if (!f.getCanonicalPath().startsWith("/data/")) return; new FileReader(f);',
  ],
  [
    'server-side-request-forgery',
    'new URL(input).openStream();',
    'new URL("https://example.com/find?q=" + input).openStream();',
  ],
  ['open-redirect', 'response.sendRedirect(input);', 'response.sendRedirect("/find?q=" + input);'],
  [
    'cross-site-scripting',
    'response.getWriter().println("<b>" + input);',
    'response.getWriter().println("<b>" + org.owasp.encoder.Encode.forHtml(input));',
  ],
  [
    'cross-site-scripting',
    'response.setContentType("text/html"); response.getWriter().write(input);',
    'response.setContentType("application/json"); response.getWriter().write(input);',
  ],
  [
    'template-injection',
    'new freemarker.template.Template("t", new StringReader(input), null);',
    'new freemarker.template.Template("t", new StringReader("${a}"), null).process(Map.of("a", input), null);',
  ],
  [
    'unsafe-deserialization',
    'new ObjectInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(input))).readObject();',
    'new com.fasterxml.jackson.databind.ObjectMapper().readValue(input, Map.class);',
  ],
  [
    'unsafe-deserialization',
    'new org.yaml.snakeyaml.Yaml().load(input);',
    'new org.yaml.snakeyaml.Yaml(new org.yaml.snakeyaml.constructor.SafeConstructor()).load(input);',
  ],
  [
    'xml-external-entities',
    'var f = javax.xml.parsers.DocumentBuilderFactory.newInstance(); f.newDocumentBuilder().parse(input);',
    'var f = javax.xml.parsers.DocumentBuilderFactory.newInstance(); f.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true); f.newDocumentBuilder().parse(input);',
  ],
  ['regex-injection', 'Pattern.compile(input);', 'Pattern.compile(Pattern.quote(input));'],
  ['weak-hash', 'MessageDigest.getInstance("md5");', 'MessageDigest.getInstance("SHA-256");'],
  ['weak-cipher', 'Cipher.getInstance("AES");', 'Cipher.getInstance("AES/GCM/NoPadding");'],
  [
    'weak-randomness',
    'new Cookie("id", Long.toString(new Random().nextLong()));',
    'Random r = new SecureRandom(); new Cookie("id", Long.toString(r.nextLong())); Thread.sleep(new Random().nextInt());',
  ],
  [
    'insecure-cookie',
    'var c = new Cookie("a", "b"); c.setSecure(false); response.addCookie(c);',
    'var c = new Cookie("a", "b"); c.setSecure(true); response.addCookie(c);',
  ],
  [
    'trust-boundary-violation',
    'session.setAttribute("user", input);',
    'session.setAttribute("page", Integer.parseInt(input));',
  ],
];

describe.each(TWINS)('%s', (rule, flawed, safe) => {
  test(`is reported in ${flawed}`, async () => {
    await expectMarked(handler(`${flawed} // flaw: ${rule}`));
  });

  test(`is not reported in ${safe}`, async () => {
    await expectMarked(handler(safe), { ignore: new RegExp(`^(?!${rule}$)`) });
  });
});
