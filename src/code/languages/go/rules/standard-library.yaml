# Go's containers and text functions. A library is named by its import path, without any major version.
language: go

safe_types:
  - "{int,uint}{,8,16,32,64}"
  - "{uintptr,float32,float64,complex64,complex128,bool}"
  - time.{Time,Duration}
  - net.IP
  - net/netip.{Addr,AddrPort,Prefix}
  - uuid.UUID

aliases:
  - { symbol: "github.com/{google,gofrs}/uuid", is: uuid }
  - { symbol: github.com/satori/go.uuid, is: uuid }
  - { symbol: golang.org/x/exp/slices, is: slices }
  - { symbol: golang.org/x/exp/maps, is: maps }
  - { symbol: golang.org/x/sys/execabs, is: os/exec }
  - { symbol: github.com/pkg/errors, is: errors }
  - { symbol: "github.com/{goccy/go-json,json-iterator/go,bytedance/sonic}", is: encoding/json }
  - { symbol: "{gopkg.in/yaml,sigs.k8s.io/yaml,go.yaml.in/yaml,github.com/goccy/go-yaml}", is: yaml }

returns:
  - { symbol: "bytes.{NewBuffer,NewBufferString}", type: bytes.Buffer }
  - { symbol: encoding/json.NewDecoder, type: encoding/json.Decoder }
  - { symbol: encoding/xml.NewDecoder, type: encoding/xml.Decoder }
  - { symbol: yaml.NewDecoder, type: yaml.Decoder }

builtins:
  - { symbol: fmt.Sprintf, does: format }
  - { symbol: "fmt.{Sprint,Sprintln}", does: concat, gives: roughly }
  - { symbol: "{strings,bytes}.Join", does: join }
  - { symbol: "{strings,bytes}.Split", does: split }
  - { symbol: "{strings,bytes}.{Replace,ReplaceAll}", does: replace }
  - { symbol: "{strings,bytes}.ToUpper", does: upper }
  - { symbol: "{strings,bytes}.ToLower", does: lower }
  - { symbol: "pattern.ReplaceAll{,Literal}{,String}", does: replace_pattern }
  - { symbol: "{strings,bytes}.TrimSpace", does: trim }
  - { symbol: "{strings,bytes,slices}.Contains", does: contains }
  - { symbol: "github.com/samber/lo.Contains", does: contains }
  - { symbol: "{strings,bytes}.HasPrefix", does: starts_with }
  - { symbol: "{strings,bytes}.HasSuffix", does: ends_with }
  - { symbol: "{strings.EqualFold,bytes.Equal}", does: equals }
  - { symbol: "{errors.New,errors.Errorf,fmt.Errorf}", does: failure }
  - { symbol: "strconv.{Itoa,FormatInt,FormatUint,FormatFloat,FormatBool}", does: to_number }
  - { symbol: "github.com/spf13/cast.To{Int,Int32,Int64,Uint,Uint32,Uint64,Float64,Bool}{,E}", does: to_number }
  - { symbol: "regexp.{MustCompile,Compile,MustCompilePOSIX,CompilePOSIX}", does: pattern }
  - { symbol: "regexp.{MatchString,Match}", does: matches }
  - { method: "{MatchString,Match}", does: matches }
  - { symbol: "{slices,maps}.Clone", does: copy }
  - { symbol: "{strings,bytes}.Clone", does: identity }
  - { symbol: slices.Collect, does: new_list }
  # An iterator of single values has no model: `range` would take it for a list, and give its indexes.
  - { symbol: slices.All, does: identity }
  - { symbol: "{slices.Reverse,slices.Sort,slices.SortFunc,sort.Strings,sort.Slice}", does: shuffle }
  - { symbol: "slices.{Insert,Compact,Delete}", does: mix }
  - { symbol: maps.Copy, does: merge }
  - { symbol: "{os.Exit,log.Fatal,log.Fatalf,log.Fatalln,log.Panic,log.Panicf,runtime.Goexit}", does: exit }
  - { symbol: "{html,text}/template.Must", does: identity }

passes:
  - symbol:
      - "{strings,bytes}.{Trim,TrimLeft,TrimRight,TrimPrefix,TrimSuffix,TrimFunc,Title,ToTitle,Repeat,ToValidUTF8}"
      - "{strings,bytes}.{SplitN,SplitAfter,SplitAfterN,Fields,FieldsFunc,Cut,CutPrefix,CutSuffix,Map,NewReader}"
      - strings.NewReplacer{,.Replace}
      - bytes.{NewBuffer,NewBufferString}
      - "{strings.Builder,bytes.Buffer}.{String,Bytes}"
      - errors.{Join,Wrap,Wrapf}
      - fmt.Appendf
      - strconv.Quote
      - io.{ReadAll,NopCloser,LimitReader,MultiReader}
      - io/ioutil.{ReadAll,NopCloser}
      - bufio.{NewReader,NewScanner}
      - "{path,path/filepath}.{Dir,ToSlash,FromSlash}"
      - encoding/{json,xml}.NewDecoder
      - yaml.{NewDecoder,Marshal}
      - net/url.{Parse,ParseRequestURI,ParseQuery}
      - slices.{Concat,Insert,Compact,Delete}
      - os.{TempDir,Getwd,UserHomeDir}
      - "{min,max}"
  - { symbol: &numbers "strconv.{Atoi,ParseInt,ParseUint,ParseFloat,ParseBool}", traits: number }
  - { symbol: net/url.JoinPath, joins: address }
  - { symbol: "{path,path/filepath}.Join", traits: [normalised, text], joins: relative }
  - { symbol: [path.Clean, "path/filepath.{Clean,Abs,EvalSymlinks,Rel}"], traits: [normalised, text] }
  - { symbol: [os.PathSeparator, path/filepath.Separator], separator: true }
  - symbol:
      - net/url.{QueryUnescape,PathUnescape}
      - encoding/base64.{Std,URL,RawStd,RawURL}Encoding.DecodeString
      - encoding/hex.DecodeString
      - strconv.Unquote
    from: 0
    restores: all
  - { symbol: html.UnescapeString, restores: html }
  - {
      symbol: "{strings.Builder,bytes.Buffer}.{Write,WriteString,WriteByte,WriteRune,ReadFrom}",
      from: 0,
      into: receiver,
      appends: true,
    }
  - { symbol: "{fmt.Fprintf,fmt.Fprint,fmt.Fprintln}", from: [1, 2, 3, 4, 5, 6, 7, 8, 9], into: 0, appends: true }
  - { symbol: "io.{WriteString,Copy,CopyN,CopyBuffer}", from: 1, into: 0 }
  - { symbol: io.ReadFull, from: 0, into: 1 }
  - { symbol: "{encoding/json,encoding/xml,yaml}.Unmarshal", may_decode: true, from: 0, into: 1 }
  - { symbol: "github.com/{mitchellh,go-viper}/mapstructure.{Decode,WeakDecode}", from: 0, into: 1 }
  - { symbol: "{encoding/json,encoding/xml,yaml}.Decoder.Decode", from: receiver, into: 0 }
  - { symbol: "github.com/gorilla/schema.{NewDecoder,Decoder}.Decode", from: 1, into: 0 }
  - { symbol: "fmt.{Sscan,Sscanf}", from: 0, into: [1, 2, 3, 4] }
  - { symbol: "{sync/atomic.Value,sync/atomic.Pointer,sync.Map}.{Store,LoadOrStore,Swap}", from: last, into: receiver }
  - { symbol: "container/list.{New,List}.{PushBack,PushFront}", from: 0, into: receiver }

sanitizers:
  - symbol:
      [html.EscapeString, golang.org/x/net/html.EscapeString, "{html,text}/template.{HTMLEscapeString,HTMLEscaper}"]
    entities: '<>&"'''
  - symbol: "{html,text}/template.{JSEscapeString,JSEscaper}"
    without: "<>&"
    ensures: [single_escaped, double_escaped]
  - { symbol: "encoding/json.{Marshal,MarshalIndent}", without: "<>&", ensures: json }
  - { symbol: "encoding/xml.{Marshal,MarshalIndent}", hinders: html }
  - symbol: github.com/microcosm-cc/bluemonday.{UGCPolicy,StrictPolicy}.{Sanitize,SanitizeBytes,SanitizeReader}
    ensures: markup
  - {
      symbol: "github.com/microcosm-cc/bluemonday.{NewPolicy,Policy}.{Sanitize,SanitizeBytes,SanitizeReader}",
      hinders: html,
    }
  - { symbol: [net/url.QueryEscape, "{html,text}/template.URLQueryEscaper"], only: "-.~%+" }
  - { symbol: net/url.Values.Encode, only: "-.~%+=&" }
  - { symbol: net/url.PathEscape, only: "-.~%$&+=:@" }
  - { symbol: "encoding/base64.{Std,RawStd}Encoding.EncodeToString", only: "+/=" }
  - {
      symbol: ["encoding/base64.{URL,RawURL}Encoding.EncodeToString", encoding/base32.StdEncoding.EncodeToString],
      only: "-=",
    }
  - symbol:
      - encoding/hex.EncodeToString
      - crypto/{md5.Sum,sha1.Sum,sha256.Sum224,sha256.Sum256,sha512.Sum384,sha512.Sum512}
      - golang.org/x/crypto/bcrypt.GenerateFromPassword
      - uuid.{Parse,MustParse,FromString}
      - time.{Parse,ParseDuration,ParseInLocation,Unix}
      - "{strings,bytes}.{Index,LastIndex,IndexByte,Count,Compare}"
    clears: all
  # `Sum` appends the digest to what it is given.
  - { symbol: "crypto/{md5,sha1,sha256,sha512,hmac}.New.Sum", clears: all, spares: 0 }
  # `netip.ParseAddr` keeps a zone, which is any text.
  - { symbol: net.ParseIP, only: ".:", ensures: no_dot_dot }
  - { symbol: [net.ParseCIDR, net/netip.ParsePrefix], only: ".:/", ensures: [no_dot_dot, not_absolute] }
  - { symbol: "{path,path/filepath}.Base", ensures: file_name }
  - { symbol: "{path,path/filepath}.Ext", ensures: [file_name, no_dot_dot], without: / }
  - { symbol: github.com/cyphar/filepath-securejoin.SecureJoin, ensures: in_folder, spares: 0 }
  # Cleaning a path that starts at the root drops every `..`.
  - { symbol: "{path,path/filepath}.{Clean,Join}", ensures: no_dot_dot, when: { matches: "^/\uFFFC?$" } }
  - { symbol: regexp.QuoteMeta, clears: regex }
  - symbol: "{github.com/alessio/shellescape,al.essio.dev/pkg/shellescape}.{Quote,QuoteCommand}"
    ensures: shell_word
  - { symbol: github.com/kballard/go-shellquote.Join, hinders: command }

guards:
  # For a function that returns an error, "true" means that it returned none.
  - { symbol: *numbers, clears: all }
  # `uuid.Parse` does not look at the first and the last of 38 characters.
  - { symbol: uuid.Parse, hinders: all }
  - { symbol: uuid.FromString, clears: all }
  - { symbol: "{path/filepath.IsLocal,io/fs.ValidPath}", ensures: in_folder }
  - { symbol: net.ParseIP, only: ".:", ensures: no_dot_dot }
  - { symbol: "github.com/asaskevich/govalidator.Is{Numeric,Int,UUID,UUIDv4,Hexadecimal}", clears: all }
  - { symbol: "github.com/asaskevich/govalidator.Is{Alpha,Alphanumeric}", only: "" }
  - { symbol: "github.com/asaskevich/govalidator.Is{IP,IPv4,IPv6,DNSName,Host}", only: ".:-", ensures: no_dot_dot }

sources:
  - { symbol: "os.{Args,Getenv,LookupEnv,Environ,Stdin}", origin: local }
  - { symbol: "flag.{Arg,Args,String}", origin: local }
