const ARTIFACTS = [
  'org.owasp.esapi:esapi:2.5.3.1',
  'org.owasp.encoder:encoder:1.2.3',
  'com.googlecode.owasp-java-html-sanitizer:owasp-java-html-sanitizer:20220608.1',
  'commons-lang:commons-lang:2.6',
  'org.apache.commons:commons-lang3:3.14.0',
  'commons-io:commons-io:2.15.1',
  'commons-codec:commons-codec:1.16.0',
  'org.springframework:spring-web:5.3.31',
  'org.springframework.ldap:spring-ldap-core:2.4.1',
  'org.springframework.security:spring-security-crypto:5.8.9',
  'com.unboundid:unboundid-ldapsdk:6.0.11',
  'com.google.guava:guava:32.1.3-jre',
  'org.unbescape:unbescape:1.1.6.RELEASE',
  'cn.hutool:hutool-http:5.8.25',
  'org.jsoup:jsoup:1.17.2',
  'com.h2database:h2:2.2.224',
  'javax.servlet:javax.servlet-api:4.0.1',
];
const dependency = (artifact) =>
  artifact.replace(
    /(.*):(.*):(.*)/,
    '<dependency><groupId>$1</groupId><artifactId>$2</artifactId><version>$3</version></dependency>',
  );

export const java = {
  name: 'java',
  language: 'java',
  files: {
    'pom.xml': `<project><modelVersion>4.0.0</modelVersion><groupId>trial</groupId><artifactId>trial</artifactId>
<version>1</version><dependencies>${ARTIFACTS.map(dependency).join('\n')}</dependencies></project>`,
    'validation.properties': '',
    'ESAPI.properties': `ESAPI.printProperties=false
ESAPI.Encoder=org.owasp.esapi.reference.DefaultEncoder
ESAPI.Validator=org.owasp.esapi.reference.DefaultValidator
ESAPI.Logger=org.owasp.esapi.logging.slf4j.Slf4JLogFactory
IntrusionDetector.Disable=true
Encoder.AllowMultipleEncoding=false
Encoder.AllowMixedEncoding=false
Logger.ApplicationName=trial
${['LogEncodingRequired', 'LogApplicationName', 'LogServerIP', 'UserInfo', 'ClientInfo'].map((name) => `Logger.${name}=false`).join('\n')}`,
  },
  install: 'mvn -q dependency:copy-dependencies -DoutputDirectory=lib >&2',
  run: "java -cp 'lib/*' -Dorg.owasp.esapi.resources=. Main.java",
  program: (codes) => ({
    'Main.java': `import java.util.*; import java.nio.file.*; import org.owasp.esapi.ESAPI; import org.owasp.html.Sanitizers;
@SuppressWarnings("deprecation") public class Main {
  interface Call { Object of(String x) throws Exception; }
  public static void main(String[] args) throws Exception {
    var statement = java.sql.DriverManager.getConnection("jdbc:h2:mem:").createStatement();
    Call[] calls = {${codes.map((code) => `x -> ${code}`).join(',\n')}};
    var lines = Files.readAllLines(Path.of("inputs"));
    var hex = HexFormat.of();
    for (int i = 0; i < calls.length; i++) for (int j = 0; j < lines.size(); j++) try {
      Object out = calls[i].of(new String(hex.parseHex(lines.get(j)), "UTF-8"));
      byte[] bytes = out instanceof byte[] raw ? raw : out.toString().getBytes("UTF-8");
      System.out.println("= " + i + " " + j + " " + hex.formatHex(bytes));
    } catch (Exception refused) {}
  }
}`,
  }),
  sanitizers: {
    'org.owasp.esapi.Encoder.encodeFor{HTML,XML,HTMLAttribute,XMLAttribute,CSS,JavaScript,URL,LDAP,XPath}':
      'ESAPI.encoder().$N(x)',
    'org.owasp.esapi.Encoder.encodeForSQL':
      'ESAPI.encoder().$N(new org.owasp.esapi.codecs.MySQLCodec(org.owasp.esapi.codecs.MySQLCodec.Mode.STANDARD), x)',
    'org.owasp.esapi.Validator.getValidInteger': 'ESAPI.validator().$N("a", x, 0, 9, false)',
    'org.owasp.esapi.Validator.getValidNumber': 'ESAPI.validator().$N("a", x, 0L, 9L, false)',
    'org.owasp.encoder.Encode.for{{Html,Xml}{,Content,Attribute},HtmlUnquotedAttribute,CssString,UriComponent}':
      '$S(x)',
    'org.owasp.encoder.Encode.forJavaScript{,Attribute,Block,Source}': '$S(x)',
    'org.owasp.html.Sanitizers.{FORMATTING,LINKS,BLOCKS}.sanitize': '$S(x)',
    'org.owasp.html.Sanitizers.{FORMATTING,LINKS,BLOCKS}.and.sanitize': '$O(Sanitizers.LINKS).sanitize(x)',
    'org.apache.commons.lang.StringEscapeUtils.escape{Sql,Html,Xml}': '$S(x)',
    'org.apache.commons.lang.StringEscapeUtils.escape{Html3,Html4,Xml10,Xml11}':
      'org.apache.commons.lang3.StringEscapeUtils.$N(x)',
    'org.apache.commons.{io.FilenameUtils.get{Name,BaseName,Extension},codec.digest.DigestUtils.{md5,sha1,sha256,sha512}Hex}':
      '$S(x)',
    'org.springframework.web.util.{HtmlUtils.htmlEscape{,Decimal,Hex},JavaScriptUtils.javaScriptEscape}': '$S(x)',
    'org.springframework.{util.StringUtils.getFilename{,Extension},ldap.support.LdapEncoder.filterEncode}': '$S(x)',
    '{org.springframework.web.util.UriUtils.encode{,PathSegment,QueryParam},java.net.URLEncoder.encode}':
      '$S(x, "UTF-8")',
    '{org.springframework.util.DigestUtils.md5DigestAsHex,java.util.UUID.nameUUIDFromBytes}': '$S(x.getBytes())',
    'org.springframework.security.crypto.{password.PasswordEncoder,bcrypt.BCryptPasswordEncoder}.encode':
      'new org.springframework.security.crypto.bcrypt.BCryptPasswordEncoder(4).encode(x)',
    'org.springframework.ldap.filter.EqualsFilter': 'new $S("a", x).encode()',
    'com.unboundid.ldap.sdk.Filter.createEqualityFilter': '$S("a", x)',
    '{com.unboundid.ldap.sdk.Filter.encodeValue,cn.hutool.http.HtmlUtil.escape}': '$S(x)',
    '{com.google.common.io.Files.get{FileExtension,NameWithoutExtension},org.unbescape.html.HtmlEscape.escapeHtml{4,5}{,Xml}}':
      '$S(x)',
    'com.google.common.html.HtmlEscapers.htmlEscaper.escape': '$O().escape(x)',
    'org.jsoup.Jsoup.clean when relaxed': '$S(x, org.jsoup.safety.Safelist.relaxed())',
    'java.sql.Statement.enquoteLiteral': 'statement.$N(x)',
    'java.sql.Statement.enquoteIdentifier': 'statement.$N(x, false)',
    'java.{util.{regex.Pattern.quote,UUID.fromString},time.{LocalDate,Instant}.parse,lang.Boolean.{parseBoolean,valueOf}}':
      '$S(x)',
    'java.time.LocalDateTime.parse': '$S(x.replace("Z", ""))',
    'java.io.File.getName': 'new java.io.File(x).getName()',
    'java.nio.file.Path.getFileName': 'Path.of(x).getFileName()',
    'java.security.MessageDigest.digest': '$O.getInstance("SHA-256").digest(x.getBytes())',
    '*.{hashCode,isEmpty,isBlank}': 'x.$N()',
    '*.{lastIndexOf,compareTo}': 'x.$N("z")',
    '*.getSize': 'new java.util.zip.ZipEntry(x).getSize()',
    '*.isPresent': 'Optional.of(x).isPresent()',
  },
  guards: {
    'org.apache.commons.lang.StringUtils.is{Numeric,Alpha,Alphanumeric}': 'org.apache.commons.lang3.StringUtils.$N(x)',
    'org.apache.commons.lang.math.NumberUtils.is{Digits,Number,Creatable,Parsable}':
      'org.apache.commons.lang3.math.NumberUtils.$N(x)',
    'java.{lang.{Integer.parseInt,Long.parseLong},util.UUID.fromString}': 'Objects.nonNull($S(x))',
  },
};
