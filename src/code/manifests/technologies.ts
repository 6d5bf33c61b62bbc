// What names a framework or a database. Names match whole, or by whole leading segments: never as substrings.
import type { Ecosystem } from './manifest.js';

export interface Technology {
  name: string;
  /** A `server` is the web framework. An `addition` is a framework that works beside one. */
  role: 'server' | 'addition' | 'database';
  packages: string[];
  imports: string[];
  /** Paths, or their last segments, that only this technology uses. */
  files: string[];
}

/** Each list is separated by spaces. Imports are spelled as the packages unless given. */
type Row = [name: string, packages: string, imports?: string, files?: string];

function table(rows: Record<Technology['role'], Row[]>): Technology[] {
  const split = (list: string): string[] => list.split(' ').filter(Boolean);
  return Object.entries(rows).flatMap(([role, list]) =>
    list.map(([name, packages, imports = packages, files = '']) => ({
      name,
      role: role as Technology['role'],
      packages: split(packages.toLowerCase()),
      imports: split(imports.toLowerCase()),
      files: split(files),
    })),
  );
}

const GITHUB = 'github.com';

export const TECHNOLOGIES: Record<Ecosystem, Technology[]> = {
  npm: table({
    server: [
      ['express', 'express'],
      ['koa', 'koa @koa/router koa-router'],
      ['fastify', 'fastify'],
      ['hono', 'hono'],
      ['hapi', '@hapi/hapi hapi'],
      ['restify', 'restify'],
      ['nestjs', '@nestjs/core @nestjs/common', undefined, 'nest-cli.json'],
      ['nextjs', 'next', undefined, 'next.config.js next.config.mjs next.config.ts'],
      ['nuxt', 'nuxt', undefined, 'nuxt.config.js nuxt.config.ts'],
      ['sveltekit', '@sveltejs/kit'],
      ['remix', '@remix-run/node'],
      ['astro', 'astro'],
      ['elysia', 'elysia'],
    ],
    addition: [
      ['react', 'react'],
      ['vue', 'vue'],
      ['angular', '@angular/core'],
      ['electron', 'electron'],
      ['graphql', 'graphql @apollo/server apollo-server apollo-server-express graphql-yoga'],
      ['socket.io', 'socket.io'],
      ['trpc', '@trpc/server'],
      ['mcp', '@modelcontextprotocol/sdk @modelcontextprotocol/server'],
    ],
    database: [
      ['postgresql', 'pg pg-promise postgres'],
      ['mysql', 'mysql mysql2 mariadb'],
      ['sqlite', 'sqlite3 better-sqlite3', 'sqlite3 better-sqlite3 node:sqlite'],
      ['mongodb', 'mongodb mongoose'],
      ['redis', 'redis ioredis'],
      ['sqlserver', 'mssql tedious'],
      ['oracle', 'oracledb'],
      ['elasticsearch', '@elastic/elasticsearch'],
    ],
  }),
  pypi: table({
    server: [
      ['django', 'django djangorestframework', 'django rest_framework', 'manage.py'],
      ['flask', 'flask flask-restful flask-restx', 'flask flask_restful flask_restx'],
      ['fastapi', 'fastapi'],
      ['starlette', 'starlette'],
      ['aiohttp', 'aiohttp'],
      ['tornado', 'tornado'],
      ['bottle', 'bottle'],
      ['falcon', 'falcon'],
      ['pyramid', 'pyramid'],
      ['sanic', 'sanic'],
      ['quart', 'quart'],
      ['connexion', 'connexion'],
    ],
    addition: [
      ['django-rest-framework', 'djangorestframework', 'rest_framework'],
      ['graphql', 'graphene ariadne strawberry-graphql', 'graphene ariadne strawberry'],
      ['celery', 'celery'],
      ['flask-appbuilder', 'flask-appbuilder', 'flask_appbuilder'],
      ['gradio', 'gradio'],
      ['mcp', 'mcp fastmcp'],
    ],
    database: [
      ['postgresql', 'psycopg psycopg2 psycopg2-binary asyncpg aiopg pg8000'],
      ['mysql', 'mysqlclient pymysql aiomysql mysql-connector-python', 'MySQLdb pymysql aiomysql mysql.connector'],
      ['sqlite', 'aiosqlite', 'sqlite3 aiosqlite'],
      ['mongodb', 'pymongo motor mongoengine flask-pymongo', 'pymongo motor mongoengine flask_pymongo'],
      ['redis', 'redis aioredis'],
      ['sqlserver', 'pymssql'],
      ['oracle', 'oracledb cx-oracle', 'oracledb cx_Oracle'],
      ['elasticsearch', 'elasticsearch'],
    ],
  }),
  maven: table({
    server: [
      ['spring', 'org.springframework'],
      ['jax-rs', 'javax.ws.rs jakarta.ws.rs org.glassfish.jersey org.jboss.resteasy', 'javax.ws.rs jakarta.ws.rs'],
      ['servlet', 'javax.servlet jakarta.servlet', undefined, 'WEB-INF/web.xml'],
      ['quarkus', 'io.quarkus'],
      ['micronaut', 'io.micronaut'],
      ['struts', 'org.apache.struts', 'org.apache.struts org.apache.struts2', 'struts.xml'],
      ['ktor', 'io.ktor'],
    ],
    addition: [
      ['hibernate', 'org.hibernate:hibernate-core org.hibernate.orm', 'org.hibernate.Session'],
      ['mybatis', 'org.mybatis', 'org.mybatis org.apache.ibatis'],
      ['graphql', 'com.graphql-java org.springframework.boot:spring-boot-starter-graphql', 'graphql'],
    ],
    database: [
      ['postgresql', 'org.postgresql'],
      ['mysql', 'mysql:mysql-connector-java com.mysql org.mariadb.jdbc', 'com.mysql org.mariadb.jdbc'],
      ['sqlite', 'org.xerial:sqlite-jdbc', 'org.sqlite'],
      ['h2', 'com.h2database', 'org.h2'],
      ['hsqldb', 'org.hsqldb'],
      ['mongodb', 'org.mongodb org.springframework.boot:spring-boot-starter-data-mongodb', 'com.mongodb'],
      ['redis', 'redis.clients io.lettuce org.springframework.boot:spring-boot-starter-data-redis'],
      ['sqlserver', 'com.microsoft.sqlserver'],
      ['oracle', 'com.oracle.database.jdbc', 'oracle.jdbc'],
    ],
  }),
  go: table({
    server: [
      ['gin', `${GITHUB}/gin-gonic/gin`],
      ['echo', `${GITHUB}/labstack/echo`],
      ['chi', `${GITHUB}/go-chi/chi`],
      ['fiber', `${GITHUB}/gofiber/fiber`],
      ['macaron', 'gopkg.in/macaron.v1'],
      ['martini', `${GITHUB}/go-martini/martini`],
      ['iris', `${GITHUB}/kataras/iris`],
      ['beego', `${GITHUB}/beego/beego ${GITHUB}/astaxie/beego`],
      ['go-zero', `${GITHUB}/zeromicro/go-zero`],
      ['gorilla-mux', `${GITHUB}/gorilla/mux`],
    ],
    addition: [
      ['grpc', 'google.golang.org/grpc'],
      ['grpc-gateway', `${GITHUB}/grpc-ecosystem/grpc-gateway`],
      ['connect', 'connectrpc.com/connect'],
    ],
    database: [
      ['postgresql', `${GITHUB}/lib/pq ${GITHUB}/jackc/pgx gorm.io/driver/postgres`],
      ['mysql', `${GITHUB}/go-sql-driver/mysql gorm.io/driver/mysql`],
      ['sqlite', `${GITHUB}/mattn/go-sqlite3 modernc.org/sqlite gorm.io/driver/sqlite`],
      ['mongodb', 'go.mongodb.org/mongo-driver'],
      ['redis', `${GITHUB}/redis/go-redis ${GITHUB}/go-redis/redis`],
    ],
  }),
  composer: table({
    server: [
      ['laravel', 'laravel/framework laravel/lumen-framework', 'Illuminate', 'artisan'],
      ['symfony', 'symfony/framework-bundle symfony/symfony', 'Symfony\\Bundle\\FrameworkBundle', 'symfony.lock'],
      ['wordpress', 'johnpbloch/wordpress roots/wordpress', '', 'wp-config.php wp-config-sample.php wp-load.php'],
      ['slim', 'slim/slim', 'Slim'],
      ['codeigniter', 'codeigniter4/framework codeigniter/framework', 'CodeIgniter'],
    ],
    addition: [],
    database: [
      ['mysql', 'ext-mysqli ext-pdo_mysql'],
      ['postgresql', 'ext-pgsql ext-pdo_pgsql'],
      ['sqlite', 'ext-sqlite3 ext-pdo_sqlite'],
      ['mongodb', 'mongodb/mongodb', 'MongoDB'],
      ['redis', 'predis/predis ext-redis', 'Predis'],
    ],
  }),
  rubygems: table({
    server: [
      ['rails', 'rails railties', undefined, 'config/routes.rb'],
      ['sinatra', 'sinatra'],
      ['grape', 'grape'],
    ],
    addition: [
      ['graphql', 'graphql'],
      ['sidekiq', 'sidekiq'],
    ],
    database: [
      ['postgresql', 'pg'],
      ['mysql', 'mysql2 trilogy'],
      ['sqlite', 'sqlite3'],
      ['mongodb', 'mongo mongoid'],
      ['redis', 'redis'],
    ],
  }),
  cargo: table({
    server: [
      ['axum', 'axum'],
      ['actix-web', 'actix-web', 'actix_web'],
      ['rocket', 'rocket', undefined, 'Rocket.toml'],
      ['warp', 'warp'],
    ],
    addition: [['grpc', 'tonic']],
    database: [
      ['postgresql', 'postgres tokio-postgres', 'postgres tokio_postgres'],
      ['mysql', 'mysql mysql_async'],
      ['sqlite', 'rusqlite'],
      ['mongodb', 'mongodb'],
      ['redis', 'redis'],
    ],
  }),
  nuget: table({
    server: [
      ['aspnetcore', 'Microsoft.NET.Sdk.Web Microsoft.AspNetCore', 'Microsoft.AspNetCore'],
      ['aspnet', 'System.Web.Mvc Microsoft.AspNet', 'System.Web.Mvc System.Web.Http', 'Global.asax'],
    ],
    addition: [['entity-framework', 'Microsoft.EntityFrameworkCore EntityFramework']],
    database: [
      ['postgresql', 'Npgsql'],
      ['mysql', 'MySql.Data MySqlConnector Pomelo.EntityFrameworkCore.MySql'],
      ['sqlite', 'Microsoft.Data.Sqlite System.Data.SQLite Microsoft.EntityFrameworkCore.Sqlite'],
      ['sqlserver', 'Microsoft.Data.SqlClient System.Data.SqlClient Microsoft.EntityFrameworkCore.SqlServer'],
      ['mongodb', 'MongoDB.Driver'],
      ['redis', 'StackExchange.Redis'],
    ],
  }),
};

/** These come with the language, so no manifest can speak for or against them. */
export const BUILT_IN_IMPORTS = new Set(['pypi sqlite3', 'npm node:sqlite']);

export const ECOSYSTEM_OF_LANGUAGE: Record<string, Ecosystem> = {
  javascript: 'npm',
  typescript: 'npm',
  python: 'pypi',
  java: 'maven',
  go: 'go',
  php: 'composer',
  ruby: 'rubygems',
  rust: 'cargo',
  csharp: 'nuget',
};
