const MODULES = [
  'github.com/lib/pq@v1.10.9',
  'github.com/go-ldap/ldap/v3@v3.4.8',
  'go.mongodb.org/mongo-driver@v1.17.1',
  'github.com/microcosm-cc/bluemonday@v1.0.27',
  'github.com/google/uuid@v1.6.0',
  'github.com/gofrs/uuid@v4.4.0+incompatible',
  'github.com/cyphar/filepath-securejoin@v0.4.1',
  'github.com/alessio/shellescape@v1.4.2',
  'al.essio.dev/pkg/shellescape@v1.5.1',
  'github.com/asaskevich/govalidator@v0.0.0-20230301143203-a9d515a09cc2',
];
/** Where a rule's name for a package is not its path. */
const PATHS = {
  ldap: 'github.com/go-ldap/ldap/v3',
  uuid: 'github.com/google/uuid',
  'go.mongodb.org/mongo-driver/bson': 'go.mongodb.org/mongo-driver/bson/primitive',
};
/** In the code, a package is written `<path>`, and is imported under a name made from that. */
const PACKAGE = /<([\w./-]+)>/g;
const nameOf = (path) => `p_${path.replace(/\W/g, '_')}`;

export const go = {
  name: 'go',
  language: 'go',
  files: { 'go.mod': 'module trial\ngo 1.22\n' },
  install: `go get ${MODULES.join(' ')}`,
  run: 'go run -mod=mod .',
  spell: (symbol) => symbol.replace(/^(.*?)(?=\.[A-Z])/, (path) => `<${PATHS[path] ?? path}>`),
  program(codes) {
    const paths = new Set(Array.from(codes.join().matchAll(PACKAGE), ([, path]) => path));
    const calls = codes.map(
      (code) => `func(x string) any { return ${code.replace(PACKAGE, (_, path) => nameOf(path))} },`,
    );
    return {
      'main.go': `package main
import ("encoding/hex"; "fmt"; "os"; "strings"; ${[...paths].map((path) => `${nameOf(path)} "${path}"`).join('; ')})
func must[T any](value T, err error) T { if err != nil { panic(err) }; return value }
func first[T, U any](value T, _ U, err error) T { return must(value, err) }
var calls = []func(string) any{\n${calls.join('\n')}\n}
func try(i, j int, x string) {
  defer func() { recover() }()
  fmt.Printf("= %d %d %x\\n", i, j, fmt.Sprint(calls[i](x)))
}
func main() {
  for j, line := range strings.Split(string(must(os.ReadFile("inputs"))), "\\n") {
    for i := range calls { try(i, j, string(must(hex.DecodeString(line)))) }
  }
}`,
    };
  },
  sanitizers: {
    '{github.com/lib/pq.Quote{Identifier,Literal},ldap.EscapeFilter,{html,golang.org/x/net/html}.EscapeString}':
      '$S(x)',
    '{html,text}/template.{HTMLEscapeString,HTMLEscaper,JSEscapeString,JSEscaper,URLQueryEscaper}': '$S(x)',
    '{net/url.{Query,Path}Escape,regexp.QuoteMeta,uuid.MustParse,{path,path/filepath}.{Base,Ext}}': '$S(x)',
    '{github.com/alessio,al.essio.dev/pkg}/shellescape.Quote': '$S(x)',
    '{github.com/alessio,al.essio.dev/pkg}/shellescape.QuoteCommand': '$S([]string{x})',
    '{go.mongodb.org/mongo-driver/bson{,/primitive}.ObjectIDFromHex,uuid.Parse,time.ParseDuration}': 'must($S(x))',
    'net/netip.ParsePrefix': 'must($S(x))',
    'uuid.FromString': 'must(<github.com/gofrs/uuid>.$N(x))',
    'net.ParseIP': '$S(x).To16()[:16]',
    'net.ParseCIDR': 'first($S(x))',
    'encoding/json.Marshal': 'string(must($S(x)))',
    'encoding/json.MarshalIndent': 'string(must($S(x, "", " ")))',
    'github.com/microcosm-cc/bluemonday.{UGC,Strict}Policy.Sanitize': '<github.com/microcosm-cc/bluemonday>.$P().$N(x)',
    'github.com/microcosm-cc/bluemonday.{UGC,Strict}Policy.SanitizeBytes':
      'string(<github.com/microcosm-cc/bluemonday>.$P().$N([]byte(x)))',
    'github.com/microcosm-cc/bluemonday.{UGC,Strict}Policy.SanitizeReader':
      '<github.com/microcosm-cc/bluemonday>.$P().$N(strings.NewReader(x))',
    'net/url.Values.Encode': '<net/url>.Values{x: {x, x}}.Encode()',
    'encoding/{hex,base32.StdEncoding,base64.{Std,URL,RawStd,RawURL}Encoding}.EncodeToString': '$S([]byte(x))',
    'crypto/{md5.Sum,sha1.Sum,sha256.Sum224,sha256.Sum256,sha512.Sum384,sha512.Sum512}':
      'fmt.Sprintf("%s", $S([]byte(x)))',
    'crypto/{md5,sha1,sha256,sha512}.New.Sum':
      'func() string { h := <$F>.New(); h.Write([]byte(x)); return string(h.Sum(nil)) }()',
    'crypto/hmac.New.Sum': 'string(<crypto/hmac>.New(<crypto/sha1>.New, []byte(x)).Sum(nil))',
    'golang.org/x/crypto/bcrypt.GenerateFromPassword': 'string(must($S([]byte(x), 4)))',
    'time.Parse': 'must($S(<time>.RFC3339, x))',
    'time.ParseInLocation': 'must($S(<time>.RFC3339, x, <time>.UTC))',
    'time.Unix': '$S(int64(len(x)), 0)',
    'strings.{Index,LastIndex,Count,Compare}': '$S(x, "z")',
    'bytes.{Index,LastIndex,Count,Compare}': '$S([]byte(x), []byte("z"))',
    'strings.IndexByte': "$S(x, 'z')",
    'bytes.IndexByte': "$S([]byte(x), 'z')",
    'github.com/cyphar/filepath-securejoin.SecureJoin': 'must($S("/srv/base", x))',
    '{path,path/filepath}.{Clean,Join} when ^/': '$S("/" + x)',
  },
  guards: {
    'strconv.{Atoi,ParseBool}': 'any(must($S(x))) != nil',
    'strconv.Parse{Int,Uint}': 'any(must($S(x, 0, 64))) != nil',
    'strconv.ParseFloat': 'any(must($S(x, 64))) != nil',
    'uuid.FromString': 'any(must(<github.com/gofrs/uuid>.$N(x))) != nil',
    'net.ParseIP': '$S(x) != nil',
    '{path/filepath.IsLocal,io/fs.ValidPath}': '$S(x)',
    'github.com/asaskevich/govalidator.Is{Numeric,Int,UUID,UUIDv4,Hexadecimal,Alpha,Alphanumeric}': '$S(x)',
    'github.com/asaskevich/govalidator.Is{IP,IPv4,IPv6,DNSName,Host}': '$S(x)',
  },
};
