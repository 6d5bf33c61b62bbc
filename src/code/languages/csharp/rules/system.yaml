# Databases, files, commands, code, deserialisers, XML and regular expressions.
language: csharp

aliases:
  - symbol:
      - "{System,Microsoft}.Data.SqlClient.SqlCommand"
      - System.Data.{IDbCommand,SQLite.SQLiteCommand,Odbc.OdbcCommand,OleDb.OleDbCommand}
      - Microsoft.Data.Sqlite.SqliteCommand
      - Npgsql.NpgsqlCommand
      - "{MySql.Data.MySqlClient,MySqlConnector}.MySqlCommand"
      - Oracle.ManagedDataAccess.Client.OracleCommand
    is: System.Data.Common.DbCommand
  - symbol:
      - "{System,Microsoft}.Data.SqlClient.SqlConnection"
      - System.Data.{IDbConnection,SQLite.SQLiteConnection}
      - Microsoft.Data.Sqlite.SqliteConnection
      - Npgsql.NpgsqlConnection
      - "{MySql.Data.MySqlClient,MySqlConnector}.MySqlConnection"
    is: System.Data.Common.DbConnection
  - { symbol: System.Diagnostics.Process.StartInfo, is: System.Diagnostics.ProcessStartInfo }

returns:
  - { symbol: System.Data.Common.DbConnection.CreateCommand, type: System.Data.Common.DbCommand }

sinks:
  - symbol:
      - System.Data.Common.DbCommand
      - "{System,Microsoft}.Data.SqlClient.SqlDataAdapter"
      - "{MySql.Data.MySqlClient.MySql,Npgsql.Npgsql,System.Data.SQLite.SQLite}DataAdapter"
      - NHibernate.ISession.Create{,SQL}Query
    category: sql
    when: { present: true }
  - { symbol: System.Data.Common.DbCommand.CommandText, category: sql, assigned: true, by_name: true }
  - {
      symbol: "Microsoft.EntityFrameworkCore.{FromSqlRaw,SqlQueryRaw,ExecuteSqlRaw,ExecuteSqlRawAsync}",
      category: sql,
      by_name: true,
    }
  # Dapper adds these to every connection.
  - symbol: System.Data.Common.DbConnection.{Query,QueryFirst,QueryFirstOrDefault,QuerySingle,QuerySingleOrDefault,QueryMultiple,Execute,ExecuteScalar}{,Async}
    category: sql
    by_name: (?i)conn|^_?db$
    when: { present: true }
  - {
      symbol: ["MongoDB.Bson.{BsonDocument.Parse,BsonJavaScript}", MongoDB.Driver.JsonFilterDefinition],
      category: nosql,
    }
  - {
      symbol: System.DirectoryServices.DirectorySearcher,
      category: ldap,
      argument: [0, 1],
      shallow: true,
      when: { present: true },
    }
  - { symbol: System.DirectoryServices.DirectorySearcher.Filter, category: ldap, assigned: true }
  - { symbol: System.DirectoryServices.Protocols.SearchRequest, category: ldap, argument: 1 }
  - {
      symbol: "System.Xml.{XmlDocument,XmlNode,XmlElement}.{SelectNodes,SelectSingleNode}",
      category: xpath,
      by_name: true,
    }
  - {
      symbol:
        [
          "System.Xml.XPath.{XPathNavigator,XPathDocument.CreateNavigator}.{Select,Evaluate,Compile}",
          System.Xml.XPath.XPathExpression.Compile,
        ],
      category: xpath,
    }

  - symbol:
      - System.IO.File.{ReadAllText,ReadAllBytes,ReadAllLines,WriteAllText,WriteAllBytes,WriteAllLines,AppendAllText}{,Async}
      - System.IO.File.{ReadLines,Open,OpenRead,OpenText,OpenWrite,Create,CreateText,Delete}
      - System.IO.Directory.{CreateDirectory,Delete,GetFiles,GetDirectories,EnumerateFiles}
      - System.IO.{FileStream,FileInfo,DirectoryInfo}
      - Microsoft.AspNetCore.Mvc.{PhysicalFileResult,ControllerBase.PhysicalFile}
      - Microsoft.AspNetCore.Http.HttpResponse.SendFileAsync
    category: path
  - { symbol: "System.IO.{File.Copy,File.Move,Directory.Move}", category: path, argument: [0, 1] }
  - symbol: "System.IO.{StreamReader,StreamWriter}"
    category: path
    when: { named: "(?i)(path|name)$" }
    unless:
      { matches: '^System\.(Console\.OpenStandard\w+|IO\.((File|Memory)Stream|File\.(Open(Read|Write)?|Create)))$' }
  - { symbol: System.IO.Compression.ZipArchiveEntry.ExtractToFile, category: path, by_name: true }

  - symbol: &start "System.Diagnostics.{Process.Start,ProcessStartInfo}"
    category: command
    argument: [0, fileName, 1, arguments]
    words: true
    unless: { matches: ProcessStartInfo }
  # One text of arguments is split at its spaces, so input in it adds arguments of its own.
  - { symbol: *start, category: command, argument: [1, arguments], shallow: true }
  - { symbol: System.Diagnostics.ProcessStartInfo.FileName, category: command, assigned: true, words: true }
  - { symbol: System.Diagnostics.ProcessStartInfo.Arguments, category: command, assigned: true }
  - {
      symbol: System.Diagnostics.ProcessStartInfo.ArgumentList,
      category: command,
      assigned: true,
      words: { more: true },
    }
  - { symbol: System.Diagnostics.ProcessStartInfo.ArgumentList.Add, category: command, words: { more: true } }
  - { symbol: "System.Management.Automation.PowerShell{,.Create}.AddScript", category: command }
  - symbol:
      - Microsoft.CodeAnalysis.CSharp.Scripting.CSharpScript.{EvaluateAsync,RunAsync,Create}
      - System.Reflection.Assembly.{Load,LoadFrom,LoadFile}
      - Jint.Engine.{Execute,Evaluate}
      - DynamicExpresso.Interpreter.Eval
    category: code
  - { symbol: System.Type.GetType, category: code, cwe: 470, severity: high }
  - {
      symbol:
        [
          "RazorEngine.{Razor.Parse,Engine.Razor.RunCompile}",
          Scriban.Template.Parse,
          HandlebarsDotNet.Handlebars.Compile,
        ],
      category: template,
    }

  - symbol:
      - System.Runtime.Serialization.{Formatters.Binary.BinaryFormatter,Formatters.Soap.SoapFormatter,NetDataContractSerializer}.Deserialize
      - System.Web.UI.{LosFormatter,ObjectStateFormatter}.Deserialize
      - System.Windows.Markup.XamlReader.{Parse,Load}
    category: deserialize
  - {
      symbol: Newtonsoft.Json.JsonConvert.DeserializeObject,
      category: deserialize,
      when: { argument: last, history: 'TypeNameHandling\W.*(All|Auto|Objects|Arrays)' },
    }
  - { symbol: Newtonsoft.Json.JsonSerializerSettings.TypeNameHandling, category: deserialize, assigned: true }

  # Entities are resolved only once a resolver is set.
  - symbol: "System.Xml.XmlDocument.{Load,LoadXml}"
    category: xml
    when: { argument: receiver, history: "XmlResolver=[^n]" }
    unsure_when: { older: { package: dotnet, than: "4.5.2" } }
    unsure_unless: { argument: receiver, history: "XmlResolver=null" }
  - { symbol: System.Xml.XmlReader.Create, category: xml, when: { argument: 1, history: "XmlResolver=[^n]" } }
  - { symbol: "System.IO.Directory.{Get,Enumerate}{Files,Directories}", category: path, argument: 1, shallow: true }
  - { symbol: System.Xml.XmlTextReader, category: xml, confidence: low }
  # Given a text, these open what it names.
  - {
      symbol: "System.Xml.{XmlDocument.Load,XmlReader.Create,Linq.XDocument.Load}",
      category: request,
      shallow: true,
      when: { is: text },
    }

  - { symbol: System.Text.RegularExpressions.Regex, category: regex }
  - {
      symbol: "System.Text.RegularExpressions.Regex.{IsMatch,Match,Matches}",
      category: regex,
      argument: 1,
      when: { argument: 1, present: true },
    }
  - {
      symbol: System.Text.RegularExpressions.Regex.Replace,
      category: regex,
      argument: 1,
      when: { argument: 2, present: true },
    }
