# SQL, document stores and directories: their queries are sinks, and what they give back was stored by someone.
language: python

aliases:
  - { symbol: "django.db.models.{Manager,QuerySet,query.QuerySet}", is: django.db.models.Model.objects }
  - symbol: ["flask_sqlalchemy.SQLAlchemy.Model.query", "sqlalchemy.{orm,ext.declarative}.declarative_base.query"]
    is: sqlalchemy.orm.Query
  - { symbol: [sqlalchemy.sql, sqlalchemy.sql.expression, sqlalchemy.expression, sqlmodel], is: sqlalchemy }
  - symbol: ["sqlalchemy.{Session,orm.session.Session,ext.asyncio.AsyncSession}", flask_sqlalchemy.SQLAlchemy.session]
    is: sqlalchemy.orm.Session
  - symbol: ["sqlalchemy{,.engine}.{Engine,Connection}", flask_sqlalchemy.SQLAlchemy.engine]
    is: dbapi.Connection
  - symbol:
      - "{sqlite3,aiosqlite,psycopg,asyncpg,aiomysql,pymysql,pyodbc,aiopg,aiopg.connection}.{Connection,Cursor}"
      - "{asyncpg.Pool,psycopg.AsyncConnection,flask_mysqldb.MySQL.connection,django.db.connection}"
    is: dbapi.Connection
  - symbol: ["motor.motor_asyncio.AsyncIOMotorClient", "pymongo.{AsyncMongoClient,mongo_client.MongoClient}"]
    is: pymongo.MongoClient
  - {
      symbol: "django.contrib.auth.{models.User,models.AbstractUser,models.AbstractBaseUser,get_user_model}",
      is: django.db.models.Model,
    }

returns:
  - symbol: "django.db.models.Model.objects.{all,filter,exclude,order_by,annotate,select_related,prefetch_related,distinct,using,only,values}"
    type: django.db.models.Model.objects
  - symbol:
      [
        "sqlalchemy.orm.Session.query",
        "sqlalchemy.orm.Query.{filter,filter_by,order_by,group_by,join,outerjoin,options,limit,offset,distinct}",
      ]
    type: sqlalchemy.orm.Query
  # A connection and its cursors have the same methods that matter, so they are one type.
  - symbol:
      - "{sqlite3,aiosqlite,psycopg,psycopg2,pymysql,MySQLdb,mysql.connector,mariadb,pyodbc,pymssql,duckdb}.connect"
      - "{cx_Oracle,oracledb,asyncpg,aiopg,aiomysql,pg8000,snowflake.connector}.{connect,create_pool}"
      - "sqlalchemy{.create_engine,.ext.asyncio.create_async_engine}"
      - "dbapi.Connection.{cursor,connect,begin,acquire,raw_connection}"
      - "databases.Database"
    type: dbapi.Connection
  - symbol: "sqlalchemy.{orm.sessionmaker,orm.scoped_session,ext.asyncio.async_sessionmaker}"
    type: sqlalchemy.orm.Session

sources:
  - symbol:
      - "dbapi.Connection.{execute,fetch,fetchrow,fetchval,fetch_all,fetch_one}"
      - "*.{fetchone,fetchall,fetchmany,find_one}"
      - "sqlalchemy.orm.Session.{query,execute,exec,get,scalar,scalars}"
      - "flask_sqlalchemy.SQLAlchemy.{get_or_404,first_or_404,paginate}"
      - "{django.db.models.Model.objects,sqlalchemy.orm.Query}{,.*}"
      - "{django.forms.ModelForm,rest_framework.serializers.ModelSerializer}.save"
      - "django.contrib.auth.authenticate"
      - "django.shortcuts.get_{object,list}_or_404"
      - "{mongoengine.Document.objects,flask_mongoengine.MongoEngine.Document.objects}"
      - "{peewee.Model,tortoise.Model,tortoise.models.Model}.{get,get_or_none,get_by_id,select,filter,all}"
      - "flask_login.current_user"
      - "django.http.HttpRequest.user"
    origin: stored

sinks:
  - symbol: "dbapi.Connection.{execute,executemany,executescript,exec_driver_sql,mogrify,copy_expert,execute_sql}"
    category: sql
    argument: [0, sql, query, operation, statement]
    by_name: '(?i)cur|con|cnx|db|database|sql|session|engine|pool|^c\d?$|^tx$|^trans'
  - symbol: "dbapi.Connection.{fetch,fetchrow,fetchval,fetch_all,fetch_one,callproc}"
    category: sql
    argument: [0, query]
    by_name: "(?i)^(conn|connection|con|db|database|pool|cursor|cur)$"
  - { symbol: "sqlalchemy.orm.Session.{execute,exec,scalar,scalars}", category: sql, argument: [0, statement] }
  - symbol: ["{sqlalchemy,flask_sqlalchemy.SQLAlchemy}.{text,literal_column}", sqlalchemy.DDL]
    category: sql
    argument: [0, text]
  - {
      symbol: django.db.models.Model.objects.raw,
      category: sql,
      argument: [0, raw_query],
      by_name: "(?i)objects|manager|^qs$|queryset|using",
    }
  - symbol: django.db.models.Model.objects.extra
    category: sql
    argument: [0, 1, select, where, tables, order_by]
    by_name: true
  - {
      symbol: ["django.db.models{,.expressions}.RawSQL", peewee.SQL, peewee.Model.raw, "{psycopg,psycopg2}.sql.SQL"],
      category: sql,
      argument: [0, sql],
    }
  - { symbol: "pandas.read_sql{,_query}", category: sql, argument: [0, sql] }
  - symbol:
      - "google.cloud.bigquery.Client.query"
      - "cassandra.cluster.Cluster.connect.execute"
      - "clickhouse_driver.Client.execute"
      - "neo4j.GraphDatabase.driver.{session.run,execute_query}"
    category: sql
    argument: [0, query]

  # Before version 1.3, SQLAlchemy took plain text as a condition.
  - {
      symbol: "sqlalchemy.orm.Query.{filter,having}",
      category: sql,
      confidence: medium,
      shallow: true,
      when: { is: text },
    }

  # A collection is reached through names of the project's own, so its methods are known by name.
  - symbol: &filters
      - "pymongo.Collection.{find_one,find_one_and_update,find_one_and_delete,find_one_and_replace,find_one_or_404}"
      - "pymongo.Collection.{update_one,update_many,replace_one,delete_one,delete_many,count_documents}"
    category: nosql
    argument: [0, filter]
    by_name: true
    safe_when: [number, text]
  - { symbol: *filters, category: nosql, argument: [0, filter], by_name: true, field: [$where, $function, $regex] }
  - symbol: "pymongo.Collection.{find,aggregate}"
    category: nosql
    argument: [0, filter, pipeline]
    by_name: &collections "(?i)coll|^col$|db|mongo|s$"
    safe_when: [number, text]
    unless: { is: text }
  - {
      symbol: pymongo.Collection.find,
      category: nosql,
      by_name: *collections,
      field: [$where, $function, $regex],
      when: { is: map },
    }

  - symbol: "ldap.{initialize,open}.search{,_s,_st,_ext,_ext_s}"
    category: ldap
    argument: [0, 2, base, filterstr]
  - { symbol: "ldap.LDAPObject.search_{s,st,ext_s}", category: ldap, argument: [0, 2, base, filterstr], by_name: true }
  - symbol: ldap3.Connection.search
    category: ldap
    argument: [0, 1, search_base, search_filter]
    by_name: "(?i)conn|ldap"
  - {
      symbol: ldap3.Connection.extend.standard.paged_search,
      category: ldap,
      argument: [0, 1, search_base, search_filter],
    }

passes:
  # A condition selects among rows. It is no part of them, and its values are bound.
  - symbol: "*.{where,filter,filter_by,exclude,bindparams,order_by,group_by,having,limit,offset,paginate,on_conflict_do_update}"
    from: receiver

sanitizers:
  # These build statements whose values are bound.
  - symbol: "{sqlalchemy,flask_sqlalchemy.SQLAlchemy}.{select,insert,update,delete,bindparam,and_,or_}"
    clears: sql
  - { symbol: ["{sqlalchemy,flask_sqlalchemy.SQLAlchemy}.text", "{psycopg,psycopg2}.sql.SQL"], judged: sql }
  - { symbol: "{psycopg,psycopg2}.sql.{Identifier,Literal}", ensures: sql_literal }
  - { symbol: "{psycopg,psycopg2}.sql.Placeholder", hinders: sql }
  - { symbol: "{pymysql.converters,dbapi.Connection}.escape_string", ensures: [sql_escaped, double_escaped] }
  - { symbol: "{pymysql,MySQLdb}.escape_string", ensures: [sql_escaped, double_escaped] }
  - { symbol: ["dbapi.Connection.{escape,literal}", psycopg2.extensions.adapt], ensures: sql_literal }
  - { symbol: psycopg2.extensions.quote_ident, ensures: sql_literal }
  - { symbol: dbapi.Connection.mogrify, template: sql }
  # Django's `quote_name` adds quotes and escapes nothing, so it has no rule.
  - { symbol: ["bson{,.objectid}.ObjectId"], clears: all }
  - { symbol: "{ldap.filter,ldap3.utils.conv}.escape_filter_chars", without: "()*" }
  - { symbol: ldap.filter.filter_format, without: "()*", spares: 0 }
  # Escaping for a name leaves the characters of a filter.
  - { symbol: [ldap.dn.escape_dn_chars, ldap3.utils.dn.escape_rdn], hinders: ldap }
