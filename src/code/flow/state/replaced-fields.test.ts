// A field's first value is no constant once a subclass, a generated setter or another request replaces it.
import { test } from 'vitest';
import { expectMarked } from '../../../../test/support/engine.js';

test('Python: a property in place of an inherited attribute', () =>
  expectMarked({
    'app.py': `import os, flask
app = flask.Flask('a')
class Base:
    line = 'a'
    fixed = 'a'
    def run(self):
        os.system(self.line) # flaw: command-injection
        os.system(self.fixed) # cleared
class Chosen(Base):
    @property
    def line(self): return flask.request.args['line']
@app.get('/')
def run():
    Chosen().run()`,
  }));

test('C#: a getter in place of an inherited automatic property', () =>
  expectMarked({
    'Home.cs': `using Microsoft.AspNetCore.Mvc; using Microsoft.Data.SqlClient;
public class Listing {
  public virtual string Order { get; } = "id";
  public void Run() { new SqlCommand("select " + Order); } // flaw: sql-injection
}
public class Chosen : Listing { public string given; public override string Order => given; }
public class HomeController : Controller { public void List(string order) { new Chosen { given = order }.Run(); } }`,
  }));

test('JavaScript: a static getter in place of an inherited static field', () =>
  expectMarked({
    'app.js': `const { exec } = require('child_process');
class Base {
  static line = 'a';
  static run() { exec(this.line); } // flaw: command-injection
}
class Chosen extends Base { static get line() { return Chosen.given; } }
require('express')().get('/', (req) => { Chosen.given = req.query.line; Chosen.run(); });`,
  }));

test('Java: a service’s own objects, which another request changes', () =>
  expectMarked({
    'Home.java': `import org.springframework.web.bind.annotation.*; import org.springframework.jdbc.core.JdbcTemplate;
@lombok.Data class Options { private String order = "id"; private String fixed = "id"; }
class Table { String name = "a"; void rename(String given) { name = given; } }
@RestController public class Home {
  JdbcTemplate database;
  private final Options options = new Options();
  private final Table table = new Table();
  @PostMapping("/") void change(@RequestParam String order) { options.setOrder(order); table.rename(order); }
  @GetMapping("/") void list() {
    database.execute("select " + options.getOrder()); // undecided
    database.execute("select " + table.name); // undecided
    database.execute("select " + options.getFixed()); // cleared
  }
}`,
  }));

test('Ruby: the constants of a class that another request fills', () =>
  expectMarked({
    'app.rb': `require 'sinatra'
class Tools
  OPTIONS = { tool: 'a' }
  WORDS = ['a']
  FLAGS = ['a']
  FIXED = ['a']
  def self.change(given)
    OPTIONS.merge!(tool: given)
    WORDS << given
    Tools::FLAGS.push(given)
  end
  def self.run
    system(OPTIONS[:tool]) # undecided
    system(WORDS.join) # undecided
    system(FLAGS.join) # undecided
    system(FIXED.join) # cleared
  end
end
post('/') { Tools.change(params[:given]); 204 }
get('/') { Tools.run; 204 }`,
  }));

test('Java: a fluent setter, and a list that is filled through its getter', () =>
  expectMarked({
    'Jobs.java': `import org.springframework.web.bind.annotation.*; import java.util.*; import lombok.*;
@Data @Accessors(fluent = true) class Options { private String order = "id"; private String kind = "a"; }
@Data class Table { private List<String> columns = new ArrayList<>(List.of("id")); }
@RestController class Jobs {
  private final Options options = new Options();
  private final Table table = new Table();
  @PostMapping("/a") void set(@RequestParam String x) { options.order(x); table.getColumns().add(x); }
  @GetMapping("/b") void run() throws Exception {
    Runtime.getRuntime().exec("ls " + options.order()); // undecided
    Runtime.getRuntime().exec("ls " + String.join(" ", table.getColumns())); // undecided
    Runtime.getRuntime().exec("ls " + options.kind()); // cleared
  }
}`,
  }));
