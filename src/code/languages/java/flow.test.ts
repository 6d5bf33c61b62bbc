import { test } from 'vitest';
import { expectMarked } from '../../../../test/support/engine.js';

const HEAD =
  'package app; import java.util.*; import java.util.function.*; import org.springframework.web.bind.annotation.*; import lombok.*;';

/** `RUN(x)` stands for a command sink, and `// !` marks the lines that must be reported. */
function source(text: string): string {
  return `${HEAD}\n${text}`
    .replaceAll('RUN(', 'Runtime.getRuntime().exec(')
    .replaceAll('// !', '// flaw: command-injection');
}

function handler(body: string, others = ''): Record<string, string> {
  return {
    'app/Api.java': source(
      `@RestController class Api { @GetMapping("/") void get(String input) {\n${body}\n} }\n${others}`,
    ),
  };
}

const PROJECTS: Record<string, Record<string, string>> = {
  'input reaches the implementation of an injected interface': {
    'app/Api.java': source(`@RestController @RequiredArgsConstructor class Api {
      private final Jobs jobs;
      @PostMapping("/") void post(@RequestBody Order order) { jobs.start(order.getName(), order.getCount()); } }`),
    'app/Jobs.java': source('interface Jobs { void start(String name, Object count); }'),
    'app/Order.java': source('@Data class Order { String name; int count; }'),
    'app/Shell.java': source(`class Shell implements Jobs { public void start(String name, Object count) {
      RUN(name); // !
      RUN("sleep " + count);
    } }`),
  },
  'records and Lombok builders keep their fields apart': handler(
    `var pair = new Pair(input, "ls");
    RUN(pair.left()); // !
    RUN(pair.right());
    Job job = Job.builder().name(input).tool("ls").build();
    RUN(job.getName()); // !
    RUN(job.getTool());`,
    'record Pair(String left, String right) {} @Builder @Getter class Job { String name; String tool; }',
  ),
  'lambdas, method references, streams and anonymous classes carry input': handler(
    `Function<String, String> same = value -> value;
    RUN(same.apply(input)); // !
    RUN(same.apply("ls"));
    List.of(input).stream().map(String::trim).forEach(item -> RUN(item)); // !
    RUN(Optional.ofNullable(input).orElse("ls")); // !
    new Thread(new Runnable() { public void run() { RUN(input); } }).start(); // !
    Step step = new Step() { String text() { return input; } };
    RUN(step.twice()); // !`,
    'abstract class Step { abstract String text(); String twice() { return text() + text(); } }',
  ),
  'switch expressions, patterns, enums and text blocks are followed': handler(
    `RUN(switch (input) { case "a" -> "ls"; default -> "id"; });
    RUN(switch (input) { case "a" -> "ls"; default -> { yield input; } }); // !
    Object held = input;
    if (held instanceof String text) RUN(text); // !
    RUN(Tool.valueOf(input).name());
    switch (Tool.valueOf(input)) { case LS: RUN(input); } // !
    String script = """
        echo %s
        """.formatted(input);
    RUN(script); // !`,
    'enum Tool { LS, ID }',
  ),
  'containers keep constant keys and indexes apart, and dead branches drop out': handler(`
    Map<String, String> map = new HashMap<>(); map.put("a", input); map.put("b", "ls");
    RUN(map.get("a")); // !
    RUN(map.get("b"));
    List<String> list = new ArrayList<>(); list.add("ls"); list.add(input); list.add("id"); list.remove(0);
    RUN(list.get(0)); // !
    RUN(list.get(1));
    for (Map.Entry<String, String> entry : map.entrySet()) RUN(entry.getValue()); // !
    RUN(7 / 2 == 3 ? "ls" : input);`),
  'inner classes and tasks see the object that made them': handler(
    `RUN(new Outer(input).read()); // !
    RUN(new Outer("ls").read());
    new Worker(input).start();`,
    `class Outer { String text; Outer(String text) { this.text = text; }
      class Inner { String get() { return Outer.this.text; } }
      String read() { return new Inner().get(); } }
    class Worker extends Thread { String line; Worker(String line) { this.line = line; }
      public void run() { RUN(line); } } // !`,
  ),
  'overloads are told apart by text and numbers': handler(
    'Shell.open("a" + input); Shell.open(Integer.parseInt(input));',
    `class Shell { static void open(int count) {}
      static void open(String text) { RUN("ls " + text); } // !
      static void open(java.io.File file) { RUN(file.getPath()); } }`,
  ),
  'a parameter of an enum type is harmless, and a constant character picks its case': {
    'app/Api.java':
      source(`enum Tool { LS } @RestController class Api { @GetMapping("/") void get(Tool tool, String input) {
      RUN("run " + tool);
      switch ("AB".charAt(1)) { case 'A': RUN(input); break; default: RUN("ls"); } } }`),
  },
  'a path that is used several times is one flaw': handler(`var file = new java.io.File("/data", input);
    if (file.exists()) return;
    file.createNewFile(); // flaw: path-traversal
    new java.io.FileWriter(file);`),
  'what a static block adds to a container is not taken for absent': {
    'app/Api.java':
      source(`@RestController class Api { static final Set<String> NAMES = new HashSet<>(); static boolean on;
      static { NAMES.add("ls"); on = true; }
      @GetMapping("/") void get(String input) {
        if (on && NAMES.size() > 0) RUN(input); // !
      }
      @GetMapping("/listed") void listed(String input) { if (NAMES.contains(input)) RUN(input); } }`),
  },
  'a response that says it is JSON is no page': {
    'app/Api.java': source(`import org.springframework.http.*; @RestController class Api {
      @GetMapping("/a") ResponseEntity<String> a(String name) { return ResponseEntity.ok(name); } // flaw: cross-site-scripting
      @GetMapping("/b") ResponseEntity<String> b(String name) { return ResponseEntity.ok().contentType(MediaType.APPLICATION_JSON).body(name); } }`),
  },
  'stored values and request attributes reach a page': {
    'app/Notes.java': source(`import org.springframework.data.jpa.repository.JpaRepository;
      @Data class Note { String text; } interface Notes extends JpaRepository<Note, Long> { List<Note> findByTopic(String topic); }
      @Controller class Pages { @Autowired Notes notes;
      @GetMapping("/") String all(org.springframework.ui.Model model) { model.addAttribute("notes", notes.findByTopic("a")); return "notes"; } }`),
    'templates/notes.html':
      '<p th:utext="${note.text}" th:each="note : ${notes}"></p> <!-- flaw: cross-site-scripting -->',
    'app/Find.java': source(`import javax.servlet.http.*; @WebServlet("/find") class Find extends HttpServlet {
      void doGet(HttpServletRequest request, HttpServletResponse response) {
        request.setAttribute("query", request.getParameter("q")); request.setAttribute("title", "Find");
        request.getRequestDispatcher("/WEB-INF/find.jsp").forward(request, response); } }`),
    'webapp/WEB-INF/find.jsp': `\${title}
      \${query} <%-- flaw: cross-site-scripting --%>
      \${requestScope.query} <%-- flaw: cross-site-scripting --%>
      <%= request.getAttribute("query") %> <%-- flaw: cross-site-scripting --%>`,
  },
  'a Spring view name redirects only where input chooses the host': {
    'app/Pages.java': source(`@org.springframework.stereotype.Controller class Pages {
      @GetMapping("/a") String away(String to) { return "redirect:" + to; } // flaw: open-redirect
      @GetMapping("/b") String home(String id) { return "redirect:/items/" + id; }
      @GetMapping("/c") @ResponseBody String page(String name) { return "<b>" + name; } // flaw: cross-site-scripting
      @GetMapping(value = "/d", produces = "text/plain") @ResponseBody String plain(String name) { return name; } }`),
  },
  'model attributes reach Thymeleaf and JSP, which escape by their own rules': {
    'app/Pages.java': source(`import org.springframework.ui.Model; @Controller class Pages {
      @GetMapping("/a") String a(String name, Model model) { model.addAttribute("name", name); model.addAttribute("title", "Hi"); return "hello"; }
      @GetMapping("/b") org.springframework.web.servlet.ModelAndView b(String name) {
        var view = new org.springframework.web.servlet.ModelAndView("list"); view.addObject("names", List.of(name)); return view; } }`),
    'templates/hello.html': `<p th:text="\${name}"></p>
      <p th:utext="\${title}"></p>
      <p th:utext="\${name == null} ? 'a' : 'b'"></p>
      <p th:utext="'Hi ' + \${name}"></p> <!-- flaw: cross-site-scripting -->
      <p>[(\${name})]</p> <!-- flaw: cross-site-scripting -->`,
    'webapp/WEB-INF/list.jsp': `<c:forEach var="each" items="\${names}">
      <c:out value="\${each}"/> \${fn:escapeXml(each)} \${empty each ? 'a' : 'b'}
      \${each} <%-- flaw: cross-site-scripting --%>
      </c:forEach>`,
  },
  'a page reads the request by itself': {
    'webapp/find.jsp': `<%@ page import="java.io.*" %>
      <% String name = request.getParameter("name"); // the name %>
      <%= name %> <%-- flaw: cross-site-scripting --%>
      <%= name.length() %>
      <% if (name != null) { new FileReader(name); } %> <%-- flaw: path-traversal --%>
      \${param.query} <%-- flaw: cross-site-scripting --%>`,
  },
  'MyBatis pastes ${} and binds #{}, in annotations and in mapper files': {
    'app/Api.java': source(`@RestController class Api { @Autowired Users users;
      @GetMapping("/") void get(String input) { users.pasted(input); users.bound(input); users.sorted(input, "name"); users.search("name", input); } }`),
    'app/Users.java': source(`import org.apache.ibatis.annotations.*; @Mapper interface Users {
      @Select("select 1 where a = '\${name}'") Object pasted(String name); // flaw: sql-injection
      @Select("select 1 where a = #{name}") Object bound(String name);
      Object sorted(@Param("text") String a, @Param("column") String b);
      Object search(@Param("column") String a, @Param("text") String b); }`),
    'mapper/Users.xml': `<mapper namespace="app.Users">
      <select id="sorted">select 1 where a = #{text} order by \${column}</select>
      <select id="search">select 1 <if test="text != null">
        where a like '%\${text}%' <!-- flaw: sql-injection -->
      </if>
      <if test="text == 'asc' or text == 'desc'">order by a \${text}</if>
      <if test="text == 'asc' or column == 'name'">\${text}</if> <!-- flaw: sql-injection -->
      <if test="text != 'asc'">\${text}</if> <!-- flaw: sql-injection -->
      \${text} <!-- flaw: sql-injection -->
      </select></mapper>`,
  },
  "a tool's arguments and a model's output are untrusted": {
    'app/Tools.java':
      source(`import org.springframework.ai.tool.annotation.Tool; import org.springframework.ai.chat.client.ChatClient;
      class Tools { ChatClient chat;
      @Tool(description = "Runs") void run(String line) { RUN(line); } // !
      void plan() { RUN(chat.prompt().user("Which command?").call().content()); } // !
    }`),
  },
};

test.each(Object.entries(PROJECTS))('%s', async (_name, files) => {
  await expectMarked(files);
});
