# Sinks of Node.js, of browsers and of common libraries. Those of a response are with their framework.
aliases:
  - { symbol: "{fs/promises,fs.promises,fs-extra,graceful-fs,mz/fs}", is: fs }
  - { symbol: "{https,http2}", is: http }
  - { symbol: "{mysql2/promise,promise-mysql,mariadb}", is: mysql2 }
  - { symbol: "{axios.create,got.extend,ky,ky.create}", is: axios }
  - { symbol: "{node-fetch,cross-fetch,isomorphic-fetch,undici.fetch,undici.request,ofetch.ofetch}", is: fetch }
  - { symbol: "{request-promise,request-promise-native,postman-request}", is: request }
  - { symbol: "{libxmljs2}", is: libxmljs }
  - { symbol: jade, is: pug }
  - { symbol: "{jQuery,jquery,window.$,window.jQuery}", is: $ }
  - { symbol: window.document, is: document }
  - { symbol: "{window,document}.location", is: location }
  - { symbol: window.eval, is: eval }
  - { symbol: "{document.body,document.head,document.documentElement}", is: Element }
  - { symbol: "{sequelize.Sequelize}", is: sequelize }
  - { symbol: "{mongoose.Model,mongodb.Collection}", is: mongo.Collection }
  - {
      symbol: "{pg.Pool,pg.Client,pg.PoolClient,typeorm.DataSource,typeorm.EntityManager,typeorm.Connection}",
      is: sql.Client,
    }
  - {
      symbol: "{sqlite3.Database,better-sqlite3,sqlite.DatabaseSync,sqlite.Database,bun:sqlite.Database}",
      is: sqlite.Client,
    }

returns:
  - symbol:
      - "{mysql,mysql2}.{createConnection,createPool}"
      - "sql.Client.{connect,getConnection,promise,request,getRepository,createQueryRunner}"
      - "{mssql.connect,mssql.Request,mssql.ConnectionPool,oracledb.getConnection,typeorm.getConnection,typeorm.getManager}"
    type: sql.Client
  # Calling what these give loads and compiles nothing more.
  - { symbol: require, type: loaded.Module }
  - { symbol: Function, type: compiled.Function }
  - { symbol: sqlite3.verbose, type: sqlite3 }
  - { symbol: sqlite.open, type: sqlite.Client }
  - { symbol: "sqlite.Client.{prepare,query}", type: sqlite.Statement }
  - { symbol: "{mongoose.model,*.collection}", type: mongo.Collection }
  - { symbol: "mongo.Collection.{find,findOne,findById,aggregate}", type: mongo.Query }
  - { symbol: "*.createQueryBuilder", type: typeorm.QueryBuilder }
  - { symbol: "typeorm.QueryBuilder.*", type: typeorm.QueryBuilder }
  - { symbol: "document.{getElementById,querySelector,createElement}", type: Element }
  - { symbol: "{ldapjs.createClient,ldapts.Client}", type: ldap.Client }

sources:
  - { symbol: ["location.{hash,search}", document.referrer], traits: text }
  # These start with a slash or with this site's own address.
  - { symbol: ["location.{href,pathname}", "document.{URL,documentURI,baseURI}"], traits: [text, fixed_host] }
  - { symbol: window.name, traits: text }
  - symbol:
      - "sql.Client.{query,execute}"
      - "{sqlite.Client,sqlite.Statement}.{get,all,each}"
      - "mongo.Collection.{find,findOne,findById,aggregate,findOneAndUpdate,findByIdAndUpdate}"
      - "{sequelize.query,knex.raw}"
      - "*.{findAll,findByPk,findMany,findUnique,findFirst,findOne,findOneBy,findAndCountAll}"
    origin: stored
  - { symbol: "fs.{readFile,readFileSync,readdir,readdirSync,createReadStream}", origin: local }

sinks:
  - { symbol: "child_process.{exec,execSync}", category: command }
  - symbol: &spawn
      - child_process.{spawn,spawnSync,execFile,execFileSync}
      - "{execa,execa.execa,execa.execaSync,execa.sync,cross-spawn,cross-spawn.spawn,cross-spawn.sync,node-pty.spawn}"
    category: command
    argument: [0, 1]
    words: true
    unless: { argument: [1, 2], field: shell, equals: true }
  - symbol: *spawn
    category: command
    argument: [0, 1]
    when: { argument: 2, field: shell, present: true }
    unless: { argument: 2, field: shell, equals: false }
  - { symbol: *spawn, category: command, when: { argument: 1, field: shell, present: true } }
  - { symbol: [child_process.fork, execa.execaNode], category: command, argument: [0, 1], words: true }
  - { symbol: "Bun.{spawn,spawnSync}", category: command, words: true }
  - {
      symbol: "{shelljs.exec,execa.execaCommand,execa.execaCommandSync,execa.command,execa.commandSync}",
      category: command,
    }

  - { symbol: eval, category: code }
  - { symbol: Function, category: code, argument: all }
  - { symbol: "vm.{runInContext,runInNewContext,runInThisContext,Script,compileFunction}", category: code }
  - { symbol: "{vm2.VM.run,vm2.NodeVM.run,safe-eval,notevil,mathjs.eval}", category: code }
  - { symbol: require, category: code, shallow: true, severity: high }

  - { symbol: "sql.Client.{query,execute}", category: sql, field: [sql, text], by_name: true }
  - { symbol: "sql.Client.{query,execute,batch}", category: sql, shallow: true, by_name: true }
  - {
      symbol: "sqlite.Client.{run,get,all,each,exec,prepare}",
      category: sql,
      by_name: "^_?(db|database|sqlite|conn|connection)$",
    }
  - { symbol: sqlite.Client.query, category: sql }
  - {
      symbol: "{sequelize.query,sequelize.literal,pg-promise.any,pg-promise.one,pg-promise.none,pg-promise.many}",
      category: sql,
    }
  - {
      symbol: "{knex.raw,mysql.raw,mysql2.raw,sqlstring.raw,drizzle-orm.sql.raw,postgres.unsafe,@prisma/client.Prisma.raw}",
      category: sql,
      by_name: "^(knex|db|trx|sql)$",
    }
  - { symbol: "*.{whereRaw,orWhereRaw,andWhereRaw,havingRaw,orderByRaw,groupByRaw,joinRaw,fromRaw}", category: sql }
  - { symbol: "*.{$queryRawUnsafe,$executeRawUnsafe}", category: sql }
  - {
      symbol: "typeorm.QueryBuilder.{where,andWhere,orWhere,having,orderBy,addOrderBy,groupBy}",
      category: sql,
      shallow: true,
    }

  - symbol: "mongo.Collection.{find,findOne,findOneAndUpdate,findOneAndDelete,findOneAndReplace,update,updateOne,updateMany,replaceOne,remove,deleteOne,deleteMany,count,countDocuments,exists}"
    category: nosql
    safe_when: [number, text]
    confidence: medium
    by_name: "(col|collection|model)s?$"
  - symbol: "mongo.Collection.{find,findOne,findOneAndUpdate,update,updateOne,updateMany,remove,deleteOne,deleteMany,count,countDocuments,aggregate}"
    category: nosql
    field: [$where, $function, $accumulator]
    by_name: "(col|collection|model)s?$|^users$"
  - { symbol: "{mongo.Collection,mongo.Query}.$where", category: nosql }

  - { symbol: ldap.Client.search, category: ldap, argument: 1, field: filter, by_name: ldap }
  - { symbol: "xpath.{select,select1,evaluate,parse,useNamespaces}", category: xpath }

  - symbol:
      - "fs.{readFile,writeFile,appendFile,open,opendir,readdir,unlink,rm,rmdir,mkdir,chmod,truncate,readlink}{,Sync}"
      - "fs.{createReadStream,createWriteStream,outputFile,remove,readJson,writeJson}"
      - "*.mv"
    category: path
  - { symbol: "fs.{rename,copyFile,cp,copy,move,symlink,link}{,Sync}", category: path, argument: [0, 1] }

  - symbol:
      - "{fetch,axios,got,request,superagent}"
      - "{axios,got,request,superagent,needle,@nestjs/axios.HttpService}.{get,post,put,patch,delete,head,request}"
      - "http.{get,request}"
    category: request
    shallow: true
  - symbol: ["{axios,got,request}", "{axios,got,request}.{get,post,request}", "http.{get,request}"]
    category: request
    field: &addresses [url, uri, baseURL, baseUrl, prefixUrl, host, hostname, proxy, socketPath]
  # Options after the address can replace its host.
  - symbol:
      [
        "{axios,got,request}",
        "axios.{get,delete,head}",
        "{got,request}.{get,post,put,patch,delete,head}",
        "http.{get,request}",
      ]
    category: request
    argument: 1
    field: *addresses
  - { symbol: "axios.{post,put,patch}", category: request, argument: 2, field: *addresses }
  - { symbol: needle, category: request, argument: 1 }
  - { symbol: "browser.Page.goto", category: request, by_name: "^page$" }

  - { symbol: "{location.href,location}", category: redirect, assigned: true }
  - { symbol: "{location.assign,location.replace,window.open}", category: redirect }

  - { symbol: "*.{innerHTML,outerHTML,srcdoc}", category: html, assigned: true }
  - { symbol: "*.insertAdjacentHTML", category: html, argument: 1 }
  - { symbol: "{document.write,document.writeln,*.createContextualFragment,*.bypassSecurityTrustHtml}", category: html }
  - { symbol: "$.{html,append,prepend,after,before,replaceWith,parseHTML}", category: html, shallow: true }
  - { symbol: react.script, category: html, before: "<script>" }
  - { symbol: "{react.dangerouslySetInnerHTML,react.srcDoc,hono/html.raw}", category: html }
  - { symbol: "{handlebars,hbs,hbs.handlebars,express-hbs}.SafeString", category: html }

  - symbol: "{ejs.render,ejs.compile,pug.render,pug.compile,handlebars.compile,nunjucks.renderString,nunjucks.compile,lodash.template,dot.template,mustache.render,swig.render,eta.render}"
    # What `compile` gives has the same symbol, and is called with a map of variables.
    shallow: true
    category: template

  - {
      symbol: "{node-serialize.unserialize,serialize-to-js.deserialize,funcster.deepDeserialize,cryo.parse}",
      category: deserialize,
    }

  - symbol: "libxmljs.{parseXml,parseXmlString,parseXmlAsync}"
    category: xml
    when: { argument: 1, field: noent, equals: true }

  - { symbol: pattern, category: regex }

sanitizers:
  # These give the name of the file that they wrote their first argument to.
  - { symbol: ["temp-write{,.sync}", "tempy.{temporaryWrite,write}{,Sync}"], unrelated: all, spares: 1 }
  # A reply is not its request.
  - { symbol: "$.{ajax,get,post,getJSON}", unrelated: all }
  # The text of a template is judged as a sink. Its tags say which values are escaped.
  - { symbol: ejs.render, template: ejs }
  - { symbol: "{handlebars.compile,mustache.render}", template: mustache }
  - { symbol: nunjucks.renderString, template: jinja }
  - { symbol: "{pug.render,nunjucks.render}", hinders: html }

renders:
  - { symbol: "{ejs.renderFile,pug.renderFile,nunjucks.render}" }

not_input:
  - matches: '\.files?\b.*\.(path|filepath|tempFilePath|destination|newFilename)\b|Request\.files?(\.\[\]|\.\d+)?\.filename\b'
    why: it is the name under which a library kept the upload
  - {
      matches: '^(window\.|document\.)?location\b',
      category: request,
      why: "it is the browser that asks, and no server",
    }
  - {
      matches: '^(window\.|document\.)?location\.pathname\b',
      category: redirect,
      why: it is the path of the page itself,
    }
  - matches: '^(window\.|document\.)?location\.href(\.~)?\.split[^.]*(\.~)?\.0\b'
    category: redirect
    why: it is the start of the page's own address
