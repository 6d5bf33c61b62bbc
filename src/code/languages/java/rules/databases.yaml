language: java

aliases:
  # Any other method of a repository gives stored data, but these give back what they were given.
  - {
      symbol: "org.springframework.data.repository.CrudRepository.save{,All,AndFlush}",
      is: org.springframework.data.save,
    }
  - { symbol: "java.sql.{PreparedStatement,CallableStatement}", is: java.sql.Statement }
  - symbol:
      - org.springframework.jdbc.core.JdbcOperations
      - org.springframework.jdbc.core.namedparam.NamedParameterJdbc{Template,Operations}
      - org.springframework.jdbc.core.support.JdbcDaoSupport.getJdbcTemplate
    is: org.springframework.jdbc.core.JdbcTemplate
  - { symbol: "org.hibernate.{Session,StatelessSession}", is: javax.persistence.EntityManager }
  - {
      symbol: [javax.persistence.TypedQuery, "org.hibernate.{Query,query.Query,query.NativeQuery}"],
      is: javax.persistence.Query,
    }
  - symbol:
      - org.springframework.data.jpa.repository.JpaRepository
      - org.springframework.data.mongodb.repository.MongoRepository
      - org.springframework.data.repository.{PagingAndSortingRepository,ListCrudRepository}
    is: org.springframework.data.repository.CrudRepository
  - symbol: [javax.naming.directory.InitialDirContext, "javax.naming.ldap.{LdapContext,InitialLdapContext}"]
    is: javax.naming.directory.DirContext
  - { symbol: javax.naming.InitialContext, is: javax.naming.Context }

returns:
  - { symbol: org.jooq.impl.DSL.using, type: org.jooq.DSLContext }
  - { symbol: ["java.sql.DriverManager.getConnection", javax.sql.DataSource.getConnection], type: java.sql.Connection }
  - { symbol: "java.sql.Connection.{createStatement,prepareStatement,prepareCall}", type: java.sql.Statement }
  - { symbol: "java.sql.Statement.{executeQuery,getResultSet}", type: java.sql.ResultSet }
  - symbol:
      [
        "org.hibernate.SessionFactory.{openSession,getCurrentSession}",
        javax.persistence.EntityManagerFactory.createEntityManager,
      ]
    type: javax.persistence.EntityManager
  - symbol:
      - javax.persistence.EntityManager.create{,Native,Named,SQL}Query
      - javax.persistence.Query.set{Parameter,MaxResults,FirstResult}
    type: javax.persistence.Query
  - { symbol: javax.xml.xpath.XPathFactory.newInstance.newXPath, type: javax.xml.xpath.XPath }
  - { symbol: javax.xml.xpath.XPathFactory.newXPath, type: javax.xml.xpath.XPath }

sinks:
  - {
      symbol: "java.sql.Statement.{executeQuery,executeUpdate,executeLargeUpdate,addBatch}",
      category: sql,
      by_name: true,
      when: { present: true },
    }
  - { symbol: java.sql.Statement.execute, category: sql, by_name: "(?i)stmt|statement", when: { present: true } }
  - { symbol: "java.sql.Connection.{prepareStatement,prepareCall,nativeSQL}", category: sql, by_name: true }
  - symbol: org.springframework.jdbc.core.JdbcTemplate.queryFor{Object,List,Map,RowSet,Stream,Int,Long}
    category: sql
    by_name: true
  - symbol: org.springframework.jdbc.core.JdbcTemplate.{query,update,batchUpdate,execute}
    category: sql
    by_name: (?i)jdbc
  - {
      symbol: "javax.persistence.EntityManager.create{,Native,SQL,Selection,Mutation}Query",
      category: sql,
      by_name: true,
    }
  - symbol:
      - org.apache.ibatis.jdbc.SQL.{SELECT,FROM,WHERE,ORDER_BY,GROUP_BY,HAVING,SET,JOIN,UPDATE,DELETE_FROM}
      - org.springframework.jdbc.core.simple.JdbcClient.sql
      - org.springframework.jdbc.core.PreparedStatementCreatorFactory
      - org.springframework.r2dbc.core.DatabaseClient.sql
      - org.springframework.data.jpa.domain.JpaSort.unsafe
      - org.hibernate.criterion.Restrictions.sqlRestriction
      - javax.jdo.PersistenceManager.newQuery
      - org.jooq.DSLContext.{fetch,fetchOne,fetchSingle,fetchOptional,fetchLazy,fetchMany,fetchStream,fetchValue,fetchValues,execute,query,resultQuery}
      - org.jooq.impl.DSL.{sql,field,condition,table}
      - org.jdbi.v3.core.Handle.{createQuery,createUpdate,createScript,execute,select}
      - org.apache.commons.dbutils.QueryRunner.{query,update,insert,execute}
      - com.baomidou.mybatisplus.core.conditions.query.{,Lambda}QueryWrapper.{apply,last,having,exists}
      - io.vertx.sqlclient.{SqlClient,SqlConnection,Pool}.{query,preparedQuery}
      - com.datastax.oss.driver.api.core.CqlSession.{execute,prepare}
      - android.database.sqlite.SQLiteDatabase.{rawQuery,execSQL}
    category: sql
    shallow: true
  - { symbol: org.apache.ibatis.substitute, category: sql, argument: all }

  - symbol:
      - com.mongodb.BasicDBObject.parse
      - com.mongodb.util.JSON.parse
      - com.mongodb.client.model.Filters.where
      - org.bson.{Document,BsonDocument}.parse
      - org.springframework.data.mongodb.core.query.BasicQuery
      - org.neo4j.driver.{Session,Transaction}.run
      - org.elasticsearch.index.query.QueryBuilders.{queryStringQuery,wrapperQuery}
    category: nosql
  - symbol: ["{com.mongodb.BasicDBObject,org.bson.Document}{,.put,.append}"]
    category: nosql
    argument: 1
    when: { equals: $where }

  - { symbol: javax.naming.directory.DirContext.search, category: ldap, argument: [0, 1] }
  - {
      symbol: "org.springframework.ldap.core.LdapTemplate.{search,searchForObject,authenticate}",
      category: ldap,
      argument: 1,
      shallow: true,
    }
  - symbol:
      - org.springframework.ldap.filter.HardcodedFilter
      - org.springframework.ldap.query.LdapQueryBuilder.query.filter
      - com.unboundid.ldap.sdk.Filter.create
    category: ldap
  - { symbol: com.unboundid.ldap.sdk.LDAPConnection.search, category: ldap, argument: 2 }

  - symbol:
      - javax.xml.xpath.XPath.{compile,evaluate,evaluateExpression}
      - org.dom4j.{Document,Node,Element}.{selectNodes,selectSingleNode,valueOf,createXPath}
      - org.dom4j.DocumentHelper.createXPath
      - org.jaxen.dom.DOMXPath
      - org.jdom2.xpath.XPathFactory.instance.compile
    category: xpath
  - { symbol: "org.apache.xpath.XPathAPI.{eval,selectNodeList,selectSingleNode}", category: xpath, argument: 1 }

sanitizers:
  - { symbol: org.owasp.esapi.Encoder.encodeForSQL, ensures: sql_escaped }
  - { symbol: org.apache.commons.lang.StringEscapeUtils.escapeSql, ensures: sql_doubled }
  - { symbol: "java.sql.Statement.enquote{Literal,Identifier}", ensures: sql_literal }
  - symbol:
      - org.owasp.esapi.Encoder.encodeForLDAP
      - org.springframework.ldap.support.LdapEncoder.filterEncode
      - com.unboundid.ldap.sdk.Filter.encodeValue
    without: "()*"
  - {
      symbol: [org.springframework.ldap.filter.EqualsFilter, com.unboundid.ldap.sdk.Filter.createEqualityFilter],
      clears: ldap,
    }
  # Escaping for a name leaves the characters of a filter, and `LikeFilter` leaves its wildcard.
  - symbol:
      - org.owasp.esapi.Encoder.encodeForDN
      - org.springframework.ldap.{support.LdapEncoder.nameEncode,filter.LikeFilter}
      - javax.naming.ldap.Rdn.escapeValue
    hinders: ldap
  - { symbol: org.owasp.esapi.Encoder.encodeForXPath, entities: '<>&"''' }
