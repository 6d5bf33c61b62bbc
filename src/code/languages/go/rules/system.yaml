# Programs, files, the network, interpreters and parsers.
language: go

aliases:
  - { symbol: github.com/go-resty/resty, is: resty }
  - { symbol: "github.com/antchfx/{xmlquery,htmlquery,jsonquery}", is: xmlquery }
  - { symbol: "github.com/{expr-lang,antonmedv}/expr", is: expr }

returns:
  - { symbol: resty.New, type: resty.Client }
  - symbol:
      [
        "resty.Client.{R,NewRequest}",
        "resty.Request.Set{Header,Headers,Body,Result,Context,QueryParam,QueryParams,AuthToken,FormData}",
      ]
    type: resty.Request
  - { symbol: "golang.org/x/crypto/ssh.{Dial,Client}.NewSession", type: golang.org/x/crypto/ssh.Session }

sinks:
  - { symbol: os/exec.Command, category: command, argument: all, words: { kept_in: Args } }
  - { symbol: os/exec.CommandContext, category: command, argument: all, words: { from: 1, kept_in: Args } }
  - {
      symbol: "{os.StartProcess,syscall.Exec,syscall.ForkExec}",
      category: command,
      argument: [0, 1],
      words: { named: true },
    }
  - symbol: "os/exec.Cmd.{Run,Start,Output,CombinedOutput}"
    category: command
    argument: receiver
    field: [Path, Args]
    words: { named: true }
  - { symbol: "golang.org/x/crypto/ssh.Session.{Run,Start,Output,CombinedOutput}", category: command }

  - symbol:
      - os.{Open,OpenFile,Create,ReadFile,WriteFile,ReadDir,Remove,RemoveAll,Mkdir,MkdirAll,Chmod,Chown,Truncate,DirFS,Chdir}
      - io/ioutil.{ReadFile,WriteFile,ReadDir}
      - path/filepath.{Walk,WalkDir,Glob}
      - archive/zip.OpenReader
    category: path
  # These refuse `..`, which confines nothing when the folder is the root. A fixed start may confine the name.
  - symbol: "os.{DirFS,OpenRoot}.{Open,ReadFile,ReadDir}"
    category: path
    before: /
    when: { argument: receiver, history: &whole-disk '^(DirFS|OpenRoot)\(/\)$' }
    unless: &under-folder { is: text, matches: &folder '^[\w.-]+/' }
    unsure_when: *under-folder
  - symbol: "io/fs.{ReadFile,ReadDir}"
    category: path
    argument: 1
    before: /
    when: { history: *whole-disk }
    unless: &confined [{ argument: 1, is: text, matches: *folder }, { history: '^Sub\(' }]
    unsure_when: *confined
  - { symbol: "os.{Rename,Link,Symlink}", category: path, argument: [0, 1] }
  - { symbol: "github.com/spf13/afero.{ReadFile,WriteFile,ReadDir}", category: path, argument: 1 }

  - symbol:
      - net/http.{,Client.}{Get,Head,Post,PostForm}
      - net/http/httputil.NewSingleHostReverseProxy
      - resty.Request.{Get,Head,Post,Put,Patch,Delete}
      - websocket.{Dialer,DefaultDialer}.Dial
      - github.com/gocolly/colly.{NewCollector,Collector}.Visit
      - github.com/PuerkitoBio/goquery.NewDocument
      - xmlquery.LoadURL
      - fiber.{Get,Post}
    category: request
  - symbol:
      - net/http.NewRequest
      - github.com/hashicorp/go-retryablehttp.NewRequest
      - net.{Dial,DialTimeout,Dialer.Dial}
      - crypto/tls.Dial
      - fasthttp.{Get,Post}
    category: request
    argument: 1
  - { symbol: "net/http.{Request,NewRequest,NewRequestWithContext}.URL{,.Host}", category: request, assigned: true }
  - { symbol: "{net/http.NewRequestWithContext,net.Dialer.DialContext}", category: request, argument: 2 }

  - symbol:
      - github.com/robertkrimen/otto.{New,Otto}.{Run,Eval}
      - github.com/dop251/goja.{New,Runtime}.RunString
      - github.com/yuin/gopher-lua.{NewState,LState}.{DoString,LoadString}
      - github.com/traefik/yaegi/interp.{New,Interpreter}.Eval
      - github.com/d5/tengo.NewScript
      - plugin.Open
    category: code
  - {
      symbol: ["expr.{Eval,Compile}", github.com/Knetic/govaluate.NewEvaluableExpression],
      category: code,
      severity: medium,
    }

  - { symbol: "xmlquery.{Find,FindOne,Query,QueryAll}", category: xpath, argument: 1 }
  - symbol:
      - "{github.com/antchfx/xpath,gopkg.in/xmlpath,launchpad.net/xmlpath}.{Compile,MustCompile}"
      - github.com/ChrisTrenkamp/goxpath.{Parse,MustParse}
      - github.com/beevik/etree.{NewDocument,Document,Element}.{FindElement,FindElements}
    category: xpath

  # encoding/xml resolves no external entity. The bindings of libxml2 do, when asked.
  - symbol: github.com/lestrrat-go/libxml2.{Parse,ParseString,ParseReader}
    category: xml
    when: { argument: 1, matches: NoEnt }
  - symbol: github.com/lestrrat-go/libxml2/parser.New.{Parse,ParseString,ParseReader}
    category: xml
    when: { argument: receiver, history: NoEnt }
  - { symbol: "github.com/{moovweb,jbowtie}/gokogiri/xml.Parse", category: xml, when: { argument: 3, matches: NOENT } }

  # gob builds only registered types, but is not hardened against hostile input.
  - { symbol: encoding/gob.NewDecoder, category: deserialize, severity: medium, confidence: low }

  # The standard engine runs in linear time, so a pattern can widen a match but not stall the process.
  - { symbol: "regexp.{Compile,MustCompile,MatchString,Match}", category: regex, severity: low, confidence: low }
  - { symbol: "github.com/dlclark/regexp2.{Compile,MustCompile}", category: regex }
