# Sinks of the standard library and of common crates.
aliases:
  - { symbol: reqwest.blocking, is: reqwest }
  - { symbol: rusqlite.Transaction, is: rusqlite.Connection }
  - { symbol: "{postgres.Client,tokio_postgres.Transaction,deadpool_postgres.Client}", is: tokio_postgres.Client }
  - { symbol: "sqlx.{Pool,PgPool,MySqlPool,SqlitePool,AnyPool,PgConnection,SqliteConnection}", is: sqlx.Executor }
  - { symbol: sqlx.query_builder.QueryBuilder, is: sqlx.QueryBuilder }
  - { symbol: diesel.dsl.sql_query, is: diesel.sql_query }

returns:
  - {
      symbol: "std.process.Command.{new,arg,args,env,envs,env_clear,current_dir,stdin,stdout,stderr,kill_on_drop}",
      type: std.process.Command,
    }
  - {
      symbol: "{std.fs.OpenOptions.{new,read,write,append,create,create_new,truncate},std.fs.File.options}",
      type: std.fs.OpenOptions,
    }
  - { symbol: "{reqwest.Client.{new,default},reqwest.ClientBuilder.build}", type: reqwest.Client }
  - {
      symbol: "{reqwest.Client.builder,reqwest.ClientBuilder.{new,timeout,connect_timeout,redirect,user_agent,default_headers}}",
      type: reqwest.ClientBuilder,
    }
  - { symbol: "rusqlite.Connection.{open,open_in_memory,transaction}", type: rusqlite.Connection }
  - { symbol: "sqlx.QueryBuilder.{new,push,push_bind}", type: sqlx.QueryBuilder }
  - { symbol: "tera.Tera.{new,default}", type: tera.Tera }
  - { symbol: handlebars.Handlebars.new, type: handlebars.Handlebars }
  - { symbol: minijinja.Environment.new, type: minijinja.Environment }
  - { symbol: rhai.Engine.new, type: rhai.Engine }

sinks:
  - { symbol: std.process.Command.new, category: command, words: true }
  - { symbol: "std.process.Command.{arg,raw_arg,args}", category: command, words: { more: true } }

  - symbol:
      - "std.fs.{read,read_to_string,read_dir,write,remove_file,remove_dir,remove_dir_all,create_dir,create_dir_all}"
      - "std.fs.{File.{open,create,create_new},OpenOptions.open}"
      - "{actix_files.NamedFile.{open,open_async},tower_http.services.ServeFile.new}"
    category: path
  - { symbol: "std.fs.{copy,rename,hard_link}", category: path, argument: [0, 1] }

  - symbol: "{sqlx.{query,query_as,query_scalar,query_with,query_as_with,raw_sql},sqlx.QueryBuilder.{new,push},diesel.{sql_query,dsl.sql},sea_orm.sea_query.Expr.cust}"
    category: sql
  - { symbol: "sea_orm.Statement.{from_string,from_sql_and_values}", category: sql, argument: 1 }
  - symbol:
      - "rusqlite.Connection.{execute,execute_batch,prepare,prepare_cached,query_row}"
      - "tokio_postgres.Client.{query,query_one,query_opt,execute,simple_query,batch_execute,prepare}"
      - "sqlx.Executor.{execute,fetch_all,fetch_one}"
      - "mysql.Conn.{query_drop,query_first,query_map,exec,exec_drop}"
    category: sql
    by_name: "^(conn|connection|db|tx|pool|client)$"

  - {
      symbol: "{reqwest.get,ureq.{get,post,put,delete},surf.{get,post},{std,tokio}.net.TcpStream.connect}",
      category: request,
    }
  - { symbol: "{reqwest,awc}.Client.{get,post,put,patch,delete,head}", category: request, by_name: "^http(_client)?$" }
  - { symbol: reqwest.Client.request, category: request, argument: 1 }

  - {
      symbol: "{tera.Tera.{one_off,render_str},handlebars.Handlebars.render_template,minijinja.Environment.{render_str,template_from_str}}",
      category: template,
    }
  - {
      symbol: "{tera.Tera.add_raw_template,handlebars.Handlebars.register_template_string,minijinja.Environment.add_template}",
      category: template,
      argument: 1,
    }
  - { symbol: maud.PreEscaped, category: html }
  - { symbol: "regex.{Regex,RegexBuilder}.new", category: regex, severity: low, confidence: low }
  - { symbol: "rhai.Engine.{eval,run,eval_expression}", category: code }
  - { symbol: "ldap3.{Ldap,LdapConn}.search", category: ldap, argument: 2, by_name: ldap }

sources:
  - { symbol: "*.{fetch_one,fetch_all,fetch_optional,query_row,query_map,get_result,get_results}", origin: stored }

sanitizers:
  # Template engines escape by default, but a template can turn that off.
  - { symbol: "{*.{render,render_once,render_str,render_template},tera.Tera.one_off,maud.html!,html!}", hinders: html }

renders:
  - { symbol: tera.Tera.render, escapes: pages }

builtins:
  - { symbol: tera.Context.new, does: new_map }
