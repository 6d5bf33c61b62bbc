import { describe, it } from 'vitest';
import { expectMarked } from '../../../../test/support/engine.js';

/** A handler whose `input` comes from the query string. */
function handler(imports: string, body: string, declarations = ''): Record<string, string> {
  const specs = `fmt net/http ${imports}`.trim().split(' ');
  return {
    'main.go': `package main
import (${specs.map((specifier) => `"${specifier}"`).join('; ')})
func main() { http.HandleFunc("/", serve); fmt.Println() }
func serve(w http.ResponseWriter, r *http.Request) {
  input := r.URL.Query().Get("q")
  ${body}
}
${declarations}`,
  };
}

describe("Go's sinks", () => {
  it('reports a command only when input names the program or reaches a shell', () =>
    expectMarked(
      handler(
        'os/exec',
        `exec.Command("sh", "-c", "ping "+input).Run() // flaw: command-injection
        exec.CommandContext(r.Context(), "/bin/bash", "-c", fmt.Sprintf("ls %s", input)) // flaw: command-injection
        exec.Command(input) // flaw: command-injection
        exec.Command("ping", "-c", input).Run() // undecided`,
      ),
    ));

  it('reports a read from a file system that is the whole disk', () =>
    expectMarked(
      handler(
        'os io/fs',
        `disk := os.DirFS("/")
        folder := os.DirFS("/srv/files")
        part, _ := fs.Sub(os.DirFS("/"), "srv")
        disk.Open(input) // flaw: path-traversal
        fs.ReadFile(disk, input) // flaw: path-traversal
        folder.Open(input) // cleared
        fs.ReadFile(folder, input) // cleared
        disk.Open("srv/" + input) // undecided
        fs.ReadFile(part, input) // undecided
        if !fs.ValidPath(input) { return }
        disk.Open(input) // undecided
        os.Open("/" + input) // undecided
        os.Open("/srv/" + input) // cleared`,
      ),
    ));

  it('reports SQL text but not bound values or numbers', () =>
    expectMarked(
      handler(
        'database/sql strconv strings',
        `db.Query("SELECT * FROM t WHERE a = '" + input + "'") // flaw: sql-injection
        db.QueryRow("SELECT * FROM t WHERE a = ?", input) // cleared
        tx, _ := db.Begin()
        var text strings.Builder
        text.WriteString(input)
        tx.ExecContext(r.Context(), text.String()) // flaw: sql-injection
        id, err := strconv.Atoi(input)
        db.Exec(fmt.Sprintf("DELETE FROM t WHERE id = %v", id)) // cleared
        db.Exec("DELETE FROM t WHERE id = " + input) // flaw: sql-injection
        if err != nil { return }
        db.Exec("DELETE FROM t WHERE id = " + input) // cleared`,
        'var db *sql.DB',
      ),
    ));

  it("knows GORM's and sqlx's raw text from their parameters", () =>
    expectMarked(
      handler(
        'gorm.io/gorm github.com/jmoiron/sqlx github.com/jackc/pgx/v5/pgxpool',
        `var users []User
        orm.Where("name = ?", input).Find(&users)
        orm.Where(&User{Name: input}).First(&users)
        orm.Where(map[string]any{"name": input}).First(&users)
        orm.Model(&User{}).Order(input).Find(&users) // flaw: sql-injection
        orm.Raw("SELECT " + input).Scan(&users) // flaw: sql-injection
        x.Select(&users, "SELECT " + input) // flaw: sql-injection
        x.Get(&users, "SELECT $1", input) // cleared
        pool.Exec(r.Context(), "SELECT " + input) // flaw: sql-injection`,
        'type User struct { Name string }\nvar orm *gorm.DB\nvar x *sqlx.DB\nvar pool *pgxpool.Pool',
      ),
    ));

  it('reports a MongoDB filter that input can shape', () =>
    expectMarked(
      handler(
        'encoding/json go.mongodb.org/mongo-driver/mongo go.mongodb.org/mongo-driver/bson',
        `users.Find(r.Context(), bson.M{"name": input})
        users.Find(r.Context(), bson.M{"$where": "this.a == " + input}) // flaw: nosql-injection
        var filter bson.M
        json.NewDecoder(r.Body).Decode(&filter)
        users.FindOne(r.Context(), filter) // flaw: nosql-injection`,
        'var users *mongo.Collection',
      ),
    ));

  it('reports a path unless it is reduced to a name or confined', () =>
    expectMarked(
      handler(
        'os path/filepath strings',
        `os.ReadFile(filepath.Join("/srv", input)) // flaw: path-traversal
        os.Open(filepath.Join("/srv", filepath.Base(input))) // cleared
        os.Open(filepath.Join("/srv", filepath.Clean("/" + input))) // cleared
        full := filepath.Join("/srv", input)
        if !strings.HasPrefix(full, "/srv/") { return }
        os.Remove(full) // cleared`,
      ),
    ));

  it('reports requests and redirects whose host is open', () =>
    expectMarked(
      handler(
        'net/url',
        `http.Get(input) // flaw: server-side-request-forgery
        http.NewRequest("GET", "https://api.example.com/items/" + input, nil) // cleared
        http.Redirect(w, r, input, 302) // flaw: open-redirect
        w.Header().Set("Location", input) // flaw: open-redirect
        http.Redirect(w, r, "/search?q=" + input, 302) // cleared
        target, err := url.Parse(input)
        if err != nil || target.Hostname() != "example.com" { return }
        http.Get(input) // cleared`,
      ),
    ));

  it('reports HTML unless it is escaped or declared to be something else', () =>
    expectMarked(
      handler(
        'html os',
        `fmt.Fprintf(w, "<b>%s</b>", input) // flaw: cross-site-scripting
        w.Write([]byte(input)) // flaw: cross-site-scripting
        fmt.Fprint(w, html.EscapeString(input)) // cleared
        fmt.Fprintln(os.Stderr, input)
        w.Header().Set("Content-Type", "application/json")
        w.Write([]byte(input))`,
      ),
    ));

  it('trusts html/template but not its casts, nor text/template', async () => {
    const body = (mark: string): string => `page := template.Must(template.New("page").Parse("{{.}}"))
      page.Execute(w, input) ${mark}
      template.New("page").Parse(input) // flaw: template-injection`;
    await expectMarked(handler('html/template', `${body('')}\n_ = template.HTML(input) // flaw: cross-site-scripting`));
    await expectMarked(handler('text/template', body('// flaw: cross-site-scripting')));
  });

  it('reports stored text in a page, but not in a query', () =>
    expectMarked(
      handler(
        'database/sql',
        `var name string
        var age int
        db.QueryRow("SELECT name, age FROM t WHERE id = ?", input).Scan(&name, &age)
        fmt.Fprint(w, name) // flaw: cross-site-scripting
        fmt.Fprint(w, age)
        db.Exec("DELETE " + name)`,
        'var db *sql.DB',
      ),
    ));

  it('reports interpreters, directories, parsers and patterns', () =>
    expectMarked(
      handler(
        `regexp strings encoding/gob encoding/xml github.com/dop251/goja github.com/go-ldap/ldap/v3 github.com/antchfx/xmlquery github.com/lestrrat-go/libxml2 github.com/lestrrat-go/libxml2/parser`,
        `goja.New().RunString(input) // flaw: code-injection
        goja.New().RunString("1 + 1") // cleared
        ldap.NewSearchRequest("dc=a", 2, 0, 0, 0, false, "(uid=" + input + ")", nil, nil) // flaw: ldap-injection
        ldap.NewSearchRequest("dc=a", 2, 0, 0, 0, false, "(uid=" + ldap.EscapeFilter(input) + ")", nil, nil) // cleared
        xmlquery.Find(nil, "//a[@b='" + input + "']") // flaw: xpath-injection
        xmlquery.Find(nil, "//a") // cleared
        libxml2.ParseString(input, parser.XMLParseNoEnt) // flaw: xml-external-entities
        libxml2.ParseString(input)
        gob.NewDecoder(r.Body) // flaw: unsafe-deserialization
        xml.NewDecoder(strings.NewReader(input))
        regexp.MustCompile(input) // flaw: regex-injection
        regexp.MustCompile(regexp.QuoteMeta(input)) // cleared`,
      ),
    ));

  it("treats a model's answer as input", () =>
    expectMarked(
      handler(
        'os/exec github.com/sashabaranov/go-openai',
        `answer, _ := openai.NewClient("").CreateChatCompletion(r.Context(), openai.ChatCompletionRequest{})
        exec.Command("sh", "-c", answer.Choices[0].Message.Content) // flaw: command-injection`,
      ),
    ));
});

describe("Go's guards", () => {
  const run = 'exec.Command("sh", "-c", "ls " + input)';
  it.each([
    ['a map', 'if !allowed[input] { return }', 'var allowed = map[string]bool{"a": true}'],
    ['a lookup', 'if _, ok := allowed[input]; !ok { return }', 'var allowed = map[string]int{"a": 1}'],
    ['a slice', 'if !slices.Contains([]string{"a", "b"}, input) { return }', ''],
    ['a switch', 'switch input { case "a", "b": default: return }', ''],
    ['a pattern', 'if !word.MatchString(input) { return }', 'var word = regexp.MustCompile(`^[a-z]+$`)'],
    ['a match with two results', 'if ok, _ := regexp.MatchString(`^\\d+$`, input); !ok { return }', ''],
    [
      'a function that returns an error',
      'if err := check(input); err != nil { return }',
      'func check(s string) error { if s != "a" { return fmt.Errorf("bad %s", s) }; return nil }',
    ],
  ])('believes %s', (_name, guard, declarations) =>
    expectMarked(
      handler('os/exec regexp slices', `${run} // flaw: command-injection\n${guard}\n${run} // cleared`, declarations),
    ),
  );
});
