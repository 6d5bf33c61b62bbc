# JavaScript's own containers, text functions and promises.
builtins:
  - { symbol: require, does: import }
  - { symbol: Array, does: mixed }
  - { symbol: Array, arguments: 0, does: new_list }
  - { symbol: Array.from, does: new_list }
  - { symbol: Set, does: new_set }
  - { symbol: "{Map,WeakMap,Object.fromEntries}", does: new_map }
  - { symbol: Array.of, does: list_of }
  - { symbol: "Object.{assign}", does: merge }
  - { symbol: "Object.keys", does: keys }
  - { symbol: "Object.values", does: values }
  - { symbol: "Object.entries", does: entries }
  - { symbol: "Object.hasOwn", does: contains, gives: roughly }
  - { symbol: "{structuredClone,lodash.cloneDeep}", does: deep_copy }
  - { symbol: lodash.clone, does: copy }
  - { symbol: "Object.{freeze,seal}", does: shared }
  - { symbol: "{Object,Promise.resolve,Promise.all}", does: identity }
  - { symbol: "{util,bluebird}.promisify", does: promisified }
  - { symbol: bluebird.promisifyAll, does: identity }
  - { symbol: "Promise.{race,any}", does: element }
  - { symbol: "{Promise,bluebird}", does: promise }
  - { symbol: "{Promise,bluebird}.reject", does: reject }
  - { symbol: "{Reflect.get,lodash.get}", does: get_member }
  - { symbol: Reflect.set, does: set, gives: status }
  - { symbol: Reflect.deleteProperty, does: unset }
  - { symbol: "String.{fromCharCode,fromCodePoint}", does: from_code }
  - { symbol: Reflect.apply, does: apply }
  - { symbol: String, does: to_text }
  - { symbol: "{Number,parseInt,parseFloat,BigInt,Number.parseInt,Number.parseFloat,Boolean}", does: to_number }
  - { symbol: "Math.{floor,ceil,round,trunc,abs}", does: to_number }
  - { symbol: util.format, does: format }
  - { symbol: process.exit, does: exit }
  - { symbol: "{lodash.includes}", does: contains }
  - { symbol: "lodash.{each,forEach}", does: each }
  - { symbol: lodash.map, does: map }
  - { symbol: lodash.partial, does: partial }

  - { method: default, property: true, does: identity }
  - { method: length, on: [list, text], property: true, does: length }
  - { method: size, on: [list, map], property: true, does: length }
  - { method: push, on: list, does: push, gives: status }
  - { method: add, on: list, does: push }
  - { method: unshift, on: list, does: unshift, gives: status }
  - { method: pop, on: list, does: pop }
  - { method: shift, on: list, does: shift }
  - { method: "{sort,reverse}", on: list, does: shuffle }
  - { method: "{splice,fill,copyWithin}", on: list, does: mix }
  - { method: "{toSorted,toReversed}", on: list, does: some_items }
  - { method: flat, on: list, does: rearranged }
  - { method: "{at,get}", on: [list, map], does: get }
  - { method: set, on: map, does: set }
  - { method: delete, on: [list, map], does: discard, gives: status }
  - { method: clear, on: [list, map], does: clear }
  - { method: "{includes,has}", does: contains }
  - { method: hasOwnProperty, does: contains, gives: roughly }
  - { method: indexOf, does: index_of }
  - { method: keys, on: [list, map], does: keys }
  - { method: values, on: [list, map], does: values }
  - { method: entries, on: [list, map], does: entries }
  - { method: slice, on: [list, text], does: slice }
  - { method: substring, on: text, does: slice, gives: roughly }
  - { method: forEach, on: [list, map], does: each }
  - { method: some, on: list, does: any }
  - { method: every, on: list, does: all }
  - { method: "{findIndex,findLastIndex}", on: list, does: find_index }
  - { method: map, on: list, does: map }
  - { method: flatMap, on: list, does: flat_map }
  - { method: filter, on: list, does: filter }
  - { method: "{find,findLast}", on: list, does: find }
  - { method: "{reduce,reduceRight}", on: list, does: reduce }
  - { method: join, on: list, does: join }
  - { method: concat, on: [list, text], does: concat }
  - { method: charAt, on: text, does: get }
  - { method: split, on: text, does: split }
  - { method: replaceAll, on: text, does: replace }
  - { method: replace, on: text, does: replace_first }
  - { method: toString, does: to_text }
  - { method: valueOf, does: identity }
  - { method: "{toUpperCase,toLocaleUpperCase}", on: text, does: upper }
  - { method: "{toLowerCase,toLocaleLowerCase}", on: text, does: lower }
  - { method: trim, on: text, does: trim }
  - { method: "{trimStart,trimEnd}", on: text, does: trim, gives: roughly }
  - { method: startsWith, on: text, does: starts_with }
  - { method: endsWith, on: text, does: ends_with }
  - { method: match, on: text, does: matched_by }
  - { method: test, does: matches }
  - { symbol: "pattern.{test,exec}", does: matches }
  - { method: toFixed, does: to_number }
  - { method: call, on: function, does: call }
  - { method: apply, on: function, does: apply }
  - { method: bind, does: bind }
  - { method: then, does: then }
  - { method: catch, does: catch }

aliases:
  - { symbol: "{globalThis,global,self,top}", is: window }
  - { symbol: window.process, is: process }
  - { symbol: "{window,process.mainModule,require.main}.require", is: require }
  - { symbol: "{_,underscore,lodash-es,lodash/fp}", is: lodash }
  - { symbol: "RegExp", is: pattern }
  - { symbol: "{url.URL,window.URL}", is: URL }
  - { symbol: "buffer.Buffer", is: Buffer }
  - { symbol: "{path.posix,path.win32,path/posix,upath}", is: path }

passes:
  - { symbol: "{typeof,Buffer.concat,Error,TypeError,Date,Date.now,Symbol,URL,url.parse,url.format}" }
  - { symbol: "{JSON.parse,Buffer,Buffer.from}", may_decode: true }
  - { symbol: "{JSON.stringify,btoa,encodeURI}", traits: text }
  - { symbol: "path.{dirname,format,parse}", traits: text }
  - { symbol: path.join, traits: [text, normalised], joins: relative }
  - { symbol: path.resolve, traits: [text, normalised], joins: absolute }
  - { symbol: "{path.normalize,path.relative,fs.realpath,fs.realpathSync}", traits: [text, normalised] }
  - { symbol: path.sep, separator: true }
  - { symbol: "{__dirname,__filename,process.cwd,os.tmpdir,os.homedir,url.fileURLToPath}" }
  - symbol: "{decodeURIComponent,decodeURI,unescape,atob,querystring.unescape,lodash.unescape,he.decode,*.normalize}"
    traits: text
    restores: all

sources:
  - { symbol: "process.{argv,env,stdin}", origin: local, traits: text }

sanitizers:
  - { symbol: "{Date,Date.now,Date.parse,Math.*,Number.*,Array.isArray,isNaN}", clears: all }
  - { symbol: "{crypto.createHash,crypto.createHmac}{.update,.digest,.update.digest}", clears: all }
  - { symbol: "{crypto.randomUUID,crypto.randomBytes,uuid.v4,uuid.v1,nanoid.nanoid,md5,sha1}", clears: all }
  - { symbol: "{bcrypt,bcryptjs,bcrypt-nodejs}.{hash,hashSync,compare,compareSync}", clears: all }
  - { symbol: "argon2.{hash,verify}", clears: all }
  - { symbol: "{mongodb,bson,mongoose.Types}.ObjectId", clears: all }
  - { symbol: "validator.{toInt,toFloat,toBoolean,toDate}", clears: all }
  - { symbol: jsonwebtoken.sign, only: ".-", ensures: no_dot_dot }
  - { symbol: slugify, only: '$*+~.()''"!-:@', unless: &options { argument: 1, present: true } }
  - { symbol: slugify, only: "-", when: { argument: 1, field: strict, equals: true } }
  - { symbol: "{encodeURIComponent,querystring.escape}", only: "-.!~*'()%" }
  - { symbol: querystring.stringify, only: "-.!~*'()%=&" }
  - { symbol: qs.stringify, only: "-.~%=&", unless: *options }
  - { symbol: encodeURI, only: "-.!~*'()%;/?:@&=+$,#" }
  - { symbol: escape, only: "@*+-./%" }
  - { symbol: path.basename, ensures: file_name, without: / }
  - { symbol: "{path.extname,sanitize-filename,filenamify}", ensures: [file_name, no_dot_dot], without: / }
  - symbol:
      - "{escape-html,html-escaper.escape,lodash.escape,lodash/escape,validator.escape,he.encode,he.escape}"
      - "{html-entities.encode,entities.escape,entities.encodeHTML,ejs.escapeXML,hono/html.html}"
      - "{handlebars.escapeExpression,handlebars.Utils.escapeExpression,node-esapi.encoder.encodeForHTML{,Attribute}}"
    entities: '<>&"'''
  - { symbol: node-esapi.encoder.encodeForJavaScript, only: ",.\\", ensures: [single_escaped, double_escaped] }
  - { symbol: node-esapi.encoder.encodeForURL, only: "-.!~*'()%;/?:@&=+$,#" }
  - { symbol: xss-filters.inHTMLData, entities: "<" }
  - { symbol: xss-filters.inSingleQuotedAttr, entities: "'" }
  - { symbol: xss-filters.inDoubleQuotedAttr, entities: '"' }
  - symbol: &cleaners
      - "{xss,xss.filterXSS,sanitize-html,striptags,insane}"
      - "{dompurify,isomorphic-dompurify,DOMPurify,window.DOMPurify}.sanitize"
    ensures: markup
    unless: *options
  # Options can allow any tag.
  - { symbol: *cleaners, hinders: html, when: *options }
  - { symbol: ["xss-filters.*", "react-dom/server.renderTo{String,StaticMarkup}"], hinders: html }
  - { symbol: "{slugify,qs.stringify}", hinders: all, when: *options }
  - { symbol: JSON.stringify, ensures: literal }
  - {
      symbol: serialize-javascript,
      ensures: literal,
      without: "<>",
      unless: { argument: 1, field: unsafe, present: true },
    }
  - symbol: ["{mysql,mysql2,sqlstring,sql.Client}.escapeId", "{pg,sql.Client}.escape{Literal,Identifier}"]
    ensures: sql_literal
  # An object is written as `name` = value, which is a comparison of its own.
  - { symbol: "{mysql,mysql2,sqlstring,sql.Client}.escape", ensures: sql_literal, needs: text }
  - { symbol: "pg-format.{literal,ident}", ensures: sql_literal }
  - { symbol: pg-format, template: pg_format }
  - { symbol: "{mysql,mysql2,sqlstring}.format", template: sql }
  # These bind the values of a tagged template.
  - { symbol: "{sql-template-strings,sql-template-tag,drizzle-orm.sql}", clears: sql }
  - { symbol: "{@prisma/client.Prisma.sql,postgres}", unrelated: sql }
  - { symbol: "{shell-quote.quote,shell-escape}", ensures: shell_word }
  - { symbol: "shescape.{quote,escape}", hinders: command }
  - { symbol: "{escape-string-regexp,lodash.escapeRegExp,lodash/escapeRegExp}", clears: regex }
  - { symbol: pattern.escape, hinders: regex }
  - { symbol: "{mongo-sanitize,mongoose.sanitizeFilter}", ensures: no_operators }
  - { symbol: ldap-escape.filter, without: "()*" }
  - { symbol: ldap-escape.dn, hinders: ldap }

guards:
  - { symbol: "validator.{isInt,isNumeric,isFloat,isUUID,isMongoId,isHexadecimal,isBoolean}", clears: all }
  - { symbol: "validator.{isAlphanumeric,isAlpha}", only: "", unless: { argument: 2, present: true } }
  - { symbol: "{Number.isInteger,Number.isFinite,Number.isSafeInteger,isFinite,uuid.validate}", clears: all }
  - { symbol: isNaN, clears: all, on: false }
  # A well-formed host may still be any host.
  - { symbol: "{validator.isIP,net.isIP,net.isIPv6}", only: ".:%-" }
  - { symbol: "{validator.isFQDN,net.isIPv4}", only: ".-", ensures: no_dot_dot }
  # Older versions take any text of twelve characters for an id.
  - symbol: &ids "{mongoose.isValidObjectId,mongoose.Types.ObjectId.isValid}"
    clears: all
    unless: { older: { package: mongoose, than: "8" } }
  - { symbol: mongodb.ObjectId.isValid, clears: all, unless: { older: { package: mongodb, than: "6" } } }
  - { symbol: *ids, hinders: all }
  - { symbol: mongodb.ObjectId.isValid, hinders: all }
