# SQL, MongoDB, Redis and directories.
language: go

aliases:
  - { symbol: "database/sql.{Tx,Conn}", is: database/sql.DB }
  - { symbol: database/sql.Row, is: database/sql.Rows }
  - { symbol: github.com/jmoiron/sqlx, is: sqlx }
  - { symbol: "sqlx.{DB,Tx,Conn,Ext,ExtContext,Queryer,Execer}", is: database/sql.DB }
  - { symbol: database/sql.DB.DB, is: database/sql.DB }
  - { symbol: "sqlx.{Rows,Row}", is: database/sql.Rows }
  - { symbol: "{gorm.io/gorm,github.com/jinzhu/gorm}", is: gorm }
  - { symbol: "github.com/jackc/pgx{,/pgxpool}", is: pgx }
  - { symbol: "pgx.{Pool,Tx}", is: pgx.Conn }
  - { symbol: "pgx.{Rows,Row}", is: database/sql.Rows }
  - { symbol: github.com/Masterminds/squirrel, is: squirrel }
  - { symbol: "squirrel.{Select,Update,Delete,Insert,Statement}Builder", is: squirrel.Builder }
  - { symbol: "{xorm.io/xorm,github.com/go-xorm/xorm}", is: xorm }
  - { symbol: "xorm.{Engine,EngineGroup}", is: xorm.Session }
  - { symbol: github.com/uptrace/bun, is: bun }
  - { symbol: "bun.{DB,IDB,Tx}", is: database/sql.DB }
  - { symbol: "bun.{Select,Update,Delete,Insert}Query", is: bun.Query }
  - { symbol: "{github.com/astaxie/beego/orm,github.com/beego/beego/client/orm}.{NewOrm,Ormer}", is: beego.Ormer }
  - { symbol: go.mongodb.org/mongo-driver/mongo, is: mongo }
  - { symbol: "{gopkg.in/mgo,github.com/globalsign/mgo}", is: mongo }
  - { symbol: "{github.com/go-ldap/ldap,gopkg.in/ldap}", is: ldap }
  - { symbol: "github.com/{redis/go-redis,go-redis/redis}", is: redis }

returns:
  - symbol:
      - database/sql.{Open,OpenDB}
      - sqlx.{Open,MustOpen,Connect,MustConnect,ConnectContext,NewDb}
      - database/sql.DB.{Begin,BeginTx,Beginx,BeginTxx,MustBegin,Conn,Connx,Unsafe}
      - bun.NewDB
    type: database/sql.DB
  - { symbol: "database/sql.DB.Prepare{,x,Named}{,Context}", type: database/sql.Stmt }
  - symbol:
      ["database/sql.{DB,Stmt}.{Query,QueryRow,Queryx,QueryRowx,NamedQuery}{,Context}", "pgx.Conn.{Query,QueryRow}"]
    type: database/sql.Rows
  - symbol:
      - gorm.Open
      - gorm.DB.{Model,Table,Where,Or,Not,Select,Omit,Joins,InnerJoins,Group,Having,Order,Limit,Offset,Distinct,Scopes}
      - gorm.DB.{Preload,Raw,Debug,Session,WithContext,Unscoped,Begin,Transaction,Clauses,Set,Attrs,Assign,Count}
    type: gorm.DB
  - { symbol: "gorm.DB.{Rows,Row}", type: database/sql.Rows }
  - { symbol: "pgx.{Connect,ConnectConfig,New,NewWithConfig,Conn.Begin,Conn.BeginTx,Conn.Acquire}", type: pgx.Conn }
  - symbol:
      - squirrel.{,Builder.}{Select,Update,Delete,Insert}
      - squirrel.Builder.{From,Where,Having,OrderBy,GroupBy,Join,LeftJoin,Limit,Offset,Columns,Set,Values,PlaceholderFormat,RunWith}
    type: squirrel.Builder
  - symbol:
      [
        "xorm.NewEngine",
        "xorm.Session.{NewSession,Context,Table,Where,And,Or,In,ID,Cols,Select,Join,OrderBy,GroupBy,Having,Limit,SQL}",
      ]
    type: xorm.Session
  - symbol:
      [
        "database/sql.DB.New{Select,Update,Delete,Insert}",
        "bun.Query.{Model,Where,WhereOr,Column,Relation,Limit,Offset,Order,Set}",
      ]
    type: bun.Query
  - { symbol: "mongo.{Connect,NewClient}", type: mongo.Client }
  - { symbol: "mongo.{Client.Database,Dial.DB,Session.DB}", type: mongo.Database }
  - { symbol: "mongo.Database.{Collection,C}", type: mongo.Collection }
  - { symbol: redis.NewClient, type: redis.Client }

sources:
  - { symbol: database/sql.Rows.Scan, origin: stored, into: all }
  - symbol:
      - database/sql.Rows.{StructScan,MapScan}
      - database/sql.{DB,Stmt}.{Get,Select}
      - gorm.DB.{Find,First,Last,Take,Scan,FirstOrCreate}
      - xorm.Session.{Get,Find}
      - mongo.Collection.{Find,FindOne}.{Decode,One}
    origin: stored
    into: 0
  - symbol: ["database/sql.DB.{Get,Select}Context", gorm.DB.Pluck, mongo.Collection.Find.All]
    origin: stored
    into: 1
  - { symbol: "redis.Client.{Get,HGet,HGetAll,LRange}", origin: stored }

sanitizers:
  - { symbol: "github.com/lib/pq.{QuoteIdentifier,QuoteLiteral}", ensures: sql_literal }
  - { symbol: ldap.EscapeFilter, without: "()*" }
  - { symbol: ldap.EscapeDN, hinders: ldap }
  - { symbol: "go.mongodb.org/mongo-driver/bson{,/primitive}.ObjectIDFromHex", clears: all }

sinks:
  - symbol: database/sql.DB.{Query,QueryRow,Exec,Prepare,Queryx,QueryRowx,MustExec,Preparex,NamedExec,NamedQuery,PrepareNamed,NewRaw}
    category: sql
    by_name: &database "(?i)(db|database|conn|connection|tx|txn|sql|sqlite|postgres|pg)$"
  - symbol: database/sql.DB.{Query,QueryRow,Exec,Prepare,Queryx,QueryRowx,MustExec,Preparex,NamedExec,NamedQuery}Context
    category: sql
    argument: 1
    by_name: true
  - { symbol: "database/sql.DB.{Get,Select}", category: sql, argument: 1 }
  - {
      symbol: "{database/sql.DB.GetContext,database/sql.DB.SelectContext,sqlx.Get,sqlx.Select}",
      category: sql,
      argument: 2,
    }
  - { symbol: "pgx.Conn.{Query,QueryRow,Exec}", category: sql, argument: 1 }
  - { symbol: "{gorm.DB.Raw,beego.Ormer.Raw}", category: sql, by_name: *database }
  - { symbol: "gorm.{DB.Exec,Expr}", category: sql }
  # A struct or a map becomes bound parameters. Text becomes SQL.
  - symbol: gorm.DB.{Where,Or,Not,Having,Order,Group,Select,Distinct,Joins,InnerJoins,Table,Pluck}
    category: sql
    shallow: true
    unless: { is: map }
  - {
      symbol: "gorm.DB.{First,Last,Take,Find,Delete}",
      category: sql,
      argument: 1,
      shallow: true,
      unless: { argument: 1, is: map },
    }
  - symbol:
      - squirrel.Expr
      - squirrel.Builder.{From,Where,Having,OrderBy,GroupBy,Join,LeftJoin}
      - xorm.Session.{SQL,Exec,Query,QueryString,QueryInterface,Where,And,Or,Select,OrderBy,GroupBy,Having}
      - bun.Query.{Where,WhereOr,Having,Join,OrderExpr,GroupExpr,ColumnExpr,TableExpr,Set}
      - bun.Safe
    category: sql
    shallow: true
  - { symbol: "github.com/gocql/gocql.{Session,NewCluster.CreateSession}.Query", category: sql }

  # A typed field cannot bring operators of its own. A whole decoded document can, and so can `$where`.
  - symbol: &filters mongo.Collection.{Find,FindOne,CountDocuments,Aggregate,Update{One,Many},Delete{One,Many},ReplaceOne,FindOneAnd{Update,Delete,Replace}}
    category: nosql
    argument: [0, 1]
    shallow: true
  - { symbol: *filters, category: nosql, argument: [0, 1], field: [$where, $function, $accumulator] }
  - { symbol: redis.Client.Eval, category: code, argument: 1 }

  - { symbol: ldap.NewSearchRequest, category: ldap, argument: [0, 6] }
  - { symbol: "ldap.{Conn,Dial,DialURL,DialTLS}.{Search,SearchWithPaging}", category: ldap, field: Filter }
