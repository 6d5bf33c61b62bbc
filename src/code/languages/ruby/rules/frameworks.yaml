# Rails and Sinatra.
aliases:
  - { symbol: "{ApplicationController,ActionController.API,ActionController.Metal}", is: ActionController.Base }
  - { symbol: ApplicationRecord, is: ActiveRecord.Base }
  - { symbol: ActionController.Base.helpers, is: ActionView }
  - { symbol: "{Sinatra.Application,Grape.API}", is: Sinatra.Base }
  - { symbol: ActionDispatch.Request, is: Rack.Request }

returns:
  - { symbol: "{ActionController.Base,Sinatra}.request", type: Rack.Request }
  - { symbol: "ActiveRecord.Base.{connection,lease_connection,with_connection}", type: ActiveRecord.Connection }

sources:
  - { symbol: "{ActionController.Base,Sinatra,Sinatra.Base}.{params,cookies}" }
  - symbol:
      - "Rack.Request.{params,parameters,query_parameters,request_parameters,path_parameters,GET,POST,cookies,headers,env,get_header}"
      - "Rack.Request.{body,raw_post,query_string,user_agent}"
  - {
      symbol: "Rack.Request.{path,path_info,fullpath,original_fullpath,url,original_url,referer,referrer}",
      traits: fixed_host,
    }
  - symbol: "ActiveRecord.Base.{find,find_by,find_by!,find_by_sql,first,first!,last,take,all,where,order,includes,joins,pluck,find_each}"
    origin: stored
  # The same queries on an association, whose type is not known.
  - {
      symbol: "*.{find,find_by,find_by!,find_or_create_by,find_or_initialize_by,where}",
      origin: stored,
      when: { argument: all, present: true },
      unless: { is: function },
    }

sinks:
  # A hash of conditions is bound as parameters, and so is everything in a list after its first item.
  - symbol: "ActiveRecord.Base.{where,rewhere,not,having,find_by,find_by!,exists?,delete_by,destroy_by,update_all,delete_all,destroy_all}"
    category: sql
    shallow: true
    by_name: true
  - {
      symbol: "ActiveRecord.Base.{find_by_sql,count_by_sql,select,joins,from,lock}",
      category: sql,
      shallow: true,
      by_name: true,
    }
  - {
      symbol: "ActiveRecord.Base.{order,reorder,group,reselect,pluck}",
      category: sql,
      argument: [0, 1],
      shallow: true,
      by_name: true,
    }
  - { symbol: "ActiveRecord.Base.{count,sum,average,minimum,maximum}", category: sql, shallow: true }
  - {
      symbol: "ActiveRecord.Base.{where,having,find_by,update_all,find_by_sql,count_by_sql}",
      category: sql,
      field: "0",
      when: { is: list },
      by_name: true,
    }
  - { symbol: Arel.sql, category: sql }
  - symbol: "ActiveRecord.Connection.{execute,exec_query,exec_insert,exec_update,exec_delete,select_all,select_one,select_rows,select_value,select_values}"
    category: sql
    by_name: "conn"

  - {
      symbol: "ActionController.Base.{redirect_to,redirect_back_or_to}",
      category: redirect,
      shallow: true,
      unless: { argument: allow_other_host, equals: false },
    }
  - { symbol: Sinatra.redirect, category: redirect }
  - { symbol: "{ActionController.Base,Sinatra}.send_file", category: path }
  - { symbol: ActionController.Base.render, category: path, argument: [file, template, partial, action] }
  - { symbol: ActionController.Base.render, category: path, when: { matches: '\.params\b' } }
  - { symbol: ActionController.Base.render, category: template, argument: inline }
  - { symbol: ActionController.Base.render, category: html, argument: text }
  - {
      symbol: ActionController.Base.render,
      category: html,
      argument: [body, plain],
      when: { argument: content_type, matches: html },
    }
  - {
      symbol: "{String.html_safe,ActionView.{raw,safe_concat,javascript_tag},ActiveSupport.SafeBuffer}",
      category: html,
    }
  # A link's address can be `javascript:`, which escaping leaves as it is.
  - {
      symbol: ActionView.link_to,
      category: html,
      argument: 1,
      safe_when: [number, fixed_host],
      when: { argument: 1, matches: '\.params\.' },
    }
  - { symbol: "Sinatra.{erb,haml,slim,liquid}", category: template }
  - { symbol: Sinatra.view, category: path }
  - { symbol: "Sinatra.{body,halt}", category: html, argument: last, when: { argument: last, is: text } }
  - {
      symbol: "Sinatra.{body,halt}",
      category: html,
      argument: last,
      when: { argument: last, matches: '^Sinatra\.params\.' },
    }
  - { symbol: ERB.output, category: html, flag: erb_unescaped }
  - { symbol: ERB.output_inverted, category: html, flag: erb_escaped }

sanitizers:
  - symbol: "ActiveRecord.Base.{sanitize_sql,sanitize_sql_array,sanitize_sql_for_conditions,sanitize_sql_for_assignment}"
    clears: sql
    unless: { is: text }
  - { symbol: "ActiveRecord.Connection.{quote,quote_string,quote_column_name,quote_table_name}", clears: sql }
  # One flaw is reported once, where it enters the SQL or the page.
  - { symbol: Arel.sql, clears: sql }
  - symbol: "{String.html_safe,ActionView.{raw,h,html_escape,sanitize,strip_tags,j,escape_javascript,json_escape,link_to,content_tag,simple_format},Sinatra.{json,erb,haml,slim},ActionController.Base.render}"
    clears: html
  - { symbol: "ActionController.Base.{route_helper,url_for,url_from}", clears: [redirect, request, html] }
  - { symbol: "{ActionController.Base.cookies.{signed,encrypted},*.tempfile}", clears: path }
  # A redirect to a record goes to that record's page.
  - { symbol: "*.{create,create!,build}", clears: redirect }

renders:
  - { symbol: ActionView.template, template: [0, 1, 2], context: locals }
