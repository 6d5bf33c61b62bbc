# PHP's database extensions, Doctrine, MongoDB and directories.
language: php

aliases:
  - { symbol: "doctrine.orm.{entitymanagerinterface,entitymanager}", is: doctrine.manager }
  - { symbol: doctrine.persistence.objectmanager, is: doctrine.manager }
  - {
      symbol: "{doctrine.orm.entityrepository,doctrine.bundle.doctrinebundle.repository.serviceentityrepository}",
      is: doctrine.repository,
    }
  - { symbol: "doctrine.{orm,dbal.query}.querybuilder", is: doctrine.builder }
  - { symbol: doctrine.dbal.connection, is: doctrine.connection }

returns:
  - { symbol: "{mysqli_connect,mysqli_init}", type: mysqli }
  - {
      symbol: "{mysqli.query,mysqli.execute_query,mysqli.prepare.get_result,mysqli_stmt.get_result,mysqli_query}",
      type: mysqli_result,
    }
  - { symbol: "pdo.{query,prepare}", type: pdostatement }
  - { symbol: "{sqlite3.query,sqlite3.prepare.execute}", type: sqlite3result }
  - symbol:
      [
        "{doctrine.persistence.managerregistry,symfony.controller.getdoctrine}.getmanager",
        doctrine.repository.getentitymanager,
      ]
    type: doctrine.manager
  - {
      symbol: "{doctrine.manager,doctrine.persistence.managerregistry,symfony.controller.getdoctrine}.getrepository",
      type: doctrine.repository,
    }
  - {
      symbol:
        [
          "{doctrine.manager,doctrine.persistence.managerregistry}.getconnection",
          doctrine.dbal.drivermanager.getconnection,
        ],
      type: doctrine.connection,
    }
  - symbol:
      - doctrine.{manager,repository,connection}.createquerybuilder
      - doctrine.builder.{select,addselect,from,where,andwhere,orwhere,having,andhaving,orderby,addorderby,groupby,addgroupby}
      - doctrine.builder.{join,leftjoin,innerjoin,setparameter,setparameters,setmaxresults,setfirstresult,update,delete,set}
    type: doctrine.builder
  - { symbol: "mongodb.{client,database}.selectcollection", type: mongodb.collection }

sources:
  - symbol:
      - "{mysql,mysqli,pg,oci}_fetch_{assoc,array,row,object,all}"
      - "{mysql_result,pg_fetch_result,sqlsrv_fetch_array,sqlsrv_fetch_object,odbc_fetch_array}"
      - mysqli_result.fetch_{assoc,array,row,object,all,column}
      - pdostatement.{fetch,fetchall,fetchobject}
      - sqlite3result.fetcharray
      - doctrine.connection.fetch{associative,allassociative,assoc,all}
      - doctrine.repository.{find,findall,findby,findoneby}
    origin: stored

# Escaping makes a value safe between quotes, and nowhere else.
passes:
  - symbol:
      - "{addslashes,mysql_real_escape_string,mysql_escape_string,pg_escape_string,sqlite_escape_string,esc_sql}"
      - "{mysqli_real_escape_string,mysqli_escape_string,wpdb._real_escape,wpdb._escape}"
      - "*.{real_escape_string,escape_string,escapestring,escape_str,escape_like_str}"
    from: last

sanitizers:
  - { symbol: addslashes, ensures: [single_escaped, double_escaped] }
  - symbol:
      - "{mysqli_real_escape_string,mysqli_escape_string}"
      - "{esc_sql,wpdb._real_escape,wpdb._escape,*.real_escape_string,*.escape_string}"
    ensures: [sql_escaped, double_escaped]
  - symbol: "mysql_{real_,}escape_string"
    ensures: [sql_escaped, double_escaped]
    source: php-src 5, ext/mysql/php_mysql.c, where each calls the function of that name in MySQL's client library
  - { symbol: "*.escapestring", ensures: sql_escaped }
  - { symbol: pg_escape_string, ensures: sql_escaped }
  - { symbol: "pg_escape_{literal,identifier}", ensures: sql_literal }
  - { symbol: pdo.quote, ensures: sql_literal }
  # On a receiver of any other type, the name alone proves nothing.
  - {
      symbol: ["*.{quote,quoteidentifier,escape_str,escape_like_str}", ci_controller.db.escape, sqlite_escape_string],
      hinders: sql,
    }
  - { symbol: mongodb.bson.objectid, hinders: all }

sinks:
  - { symbol: "{mysql_query,mysql_unbuffered_query,mssql_query}", category: sql }
  - symbol:
      [
        "mysqli_{query,multi_query,real_query,prepare,execute_query,stmt_prepare}",
        "sqlsrv_{query,prepare}",
        "{oci_parse,odbc_exec,odbc_prepare,db2_exec,mysql_db_query,pg_send_query}",
      ]
    category: sql
    argument: 1
  - { symbol: "{pg_query,pg_prepare,sqlite_query,sqlite_exec}", category: sql, argument: last }
  - { symbol: pg_query_params, category: sql, argument: [0, 1], shallow: true }
  - symbol:
      [
        "pdo.{query,exec,prepare}",
        "mysqli.{query,prepare}",
        "sqlite3.{query,exec,prepare}",
        "ci_controller.db.{query,simple_query}",
      ]
    category: sql
    shallow: true
    by_name: "(?i)(db|database|con|pdo|sql|link|handle|bdd|^c$)"
  - symbol:
      - mysqli.{multi_query,real_query,execute_query}
      - sqlite3.querysingle
      - doctrine.connection.{executequery,executestatement,executeupdate}
      - doctrine.connection.fetch{associative,allassociative,allnumeric,firstcolumn}
      - doctrine.manager.{createquery,createnativequery}
      - yii.app.db.createcommand
    category: sql
    shallow: true
    by_name: true
  - { symbol: "doctrine.connection.{query,exec,prepare,fetchone,fetchassoc,fetchall}", category: sql }
  - symbol: doctrine.builder.{select,addselect,where,andwhere,orwhere,having,andhaving,orderby,addorderby,groupby,addgroupby}
    category: sql
    argument: all

  - symbol: mongodb.collection.{find,findone,count,countdocuments,aggregate,updateone,updatemany,deleteone,deletemany,findoneandupdate}
    category: nosql
    safe_when: [number, text]
    by_name: "(?i)(collection|mongo)"
  - { symbol: mongodb.driver.query, category: nosql, safe_when: [number, text] }
  - { symbol: "{mongodb.bson.javascript,mongocode}", category: nosql }

  - { symbol: "ldap_{search,list,read}", category: ldap, argument: [1, 2] }
  - { symbol: symfony.component.ldap.ldap.query, category: ldap, argument: [0, 1] }
