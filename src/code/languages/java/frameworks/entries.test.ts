import { expect, test } from 'vitest';
import { analyse, expectMarked } from '../../../../../test/support/engine.js';

const SPRING = 'package app; import org.springframework.web.bind.annotation.*;';
const JAX_RS = 'package app; import jakarta.ws.rs.*; import jakarta.ws.rs.core.*;';
const SERVLET = 'package app; import javax.servlet.*; import javax.servlet.http.*; import javax.servlet.annotation.*;';

test('Spring joins class and method paths, with constants from other files', async () => {
  const { routes } = await analyse({
    'Paths.java': 'package app; interface Paths { String API = "/api"; String USERS = API + "/users"; }',
    'Users.java': `${SPRING} @RestController @RequestMapping(Paths.USERS) class Users {
      @GetMapping Object all() { return null; }
      @PutMapping({"/{id}", "by-id/{id}"}) void put() {}
      @RequestMapping(path = "/search", method = {RequestMethod.GET, RequestMethod.POST}) void find() {}
      @RequestMapping("\${any.path:/any}") void any() {}
      void helper() {} }`,
    'Remote.java': `${SPRING} @FeignClient("remote") interface Remote { @GetMapping("/outbound") Object get(); }`,
  });
  expect(routes).toEqual([
    'ANY /api/users/any',
    'GET /api/users',
    'GET /api/users/search',
    'POST /api/users/search',
    'PUT /api/users/by-id/{id}',
    'PUT /api/users/{id}',
  ]);
});

test("a controller serves its interface's routes and takes its parent's prefix", async () => {
  const { routes } = await expectMarked({
    'Api.java': `${SPRING} interface Api { @PostMapping("/run") void run(@RequestBody String line); }`,
    'Base.java': `${SPRING} @RequestMapping("/v2") abstract class Base {}`,
    'Child.java': `${SPRING} @RestController class Child extends Base { @GetMapping("/child") void get() {} }`,
    'Shell.java': `${SPRING} @RestController class Shell implements Api {
      public void run(String line) { Runtime.getRuntime().exec(line); } } // flaw: command-injection`,
  });
  expect(routes).toEqual(['GET /v2/child', 'POST /run']);
});

test('JAX-RS has the application path and the paths of sub-resource locators', async () => {
  const { routes } = await analyse({
    'App.java': `${JAX_RS} @ApplicationPath("rest") public class App extends Application {}`,
    'Orders.java': `${JAX_RS} @Path("orders") public class Orders {
      @GET public Object all() { return null; }
      @Path("{id}/lines") public Lines lines() { return new Lines(); } }`,
    'Lines.java': `${JAX_RS} public class Lines { @DELETE @Path("{line}") public void remove() {} }`,
  });
  expect(routes).toEqual(['DELETE /rest/orders/{id}/lines/{line}', 'GET /rest/orders']);
});

test('servlets, filters and pages come from annotations, web.xml and the web root', async () => {
  const handler = '(HttpServletRequest request, HttpServletResponse response) {}';
  const { routes } = await analyse({
    'A.java': `${SERVLET} @WebServlet(urlPatterns = {"/a", "/b"}) class A extends HttpServlet { void doPost${handler} }`,
    'Base.java': `${SERVLET} abstract class Base extends HttpServlet { void doGet${handler} }`,
    'Old.java': `${SERVLET} class Old extends Base {}`,
    'Gate.java': `${SERVLET} @WebFilter("/admin/*") class Gate implements Filter { void doFilter${handler} }`,
    'webapp/WEB-INF/web.xml': `<web-app>
      <servlet><servlet-name>old</servlet-name><servlet-class> app.Old </servlet-class></servlet>
      <!-- <servlet-mapping><servlet-name>old</servlet-name><url-pattern>/gone</url-pattern></servlet-mapping> -->
      <servlet-mapping><servlet-name>old</servlet-name><url-pattern>/old/*</url-pattern></servlet-mapping>
      <security-constraint><url-pattern>/secret</url-pattern></security-constraint></web-app>`,
    'webapp/shop/cart.jsp': '<%= 1 %>',
    'webapp/WEB-INF/view.jsp': '<%= 1 %>',
  });
  expect(routes).toEqual(['ANY /admin/*', 'ANY /shop/cart.jsp', 'GET /old/*', 'POST /a', 'POST /b']);
});

test('consumers, jobs, resolvers, sockets and tools are entry points', async () => {
  const { routes } = await analyse({
    'All.java': `import org.springframework.kafka.annotation.*; import org.springframework.amqp.rabbit.annotation.*;
      import org.springframework.jms.annotation.*; import org.springframework.graphql.data.method.annotation.*;
      import jakarta.websocket.*; import dev.langchain4j.agent.tool.Tool;
      @ServerEndpoint("/chat") class All {
      @KafkaListener(topics = "orders") void a(String text) {}
      @RabbitListener(queues = {"mail"}) void b(String text) {}
      @JmsListener(destination = "bills") void c(String text) {}
      @Scheduled(cron = "0 0 * * * *") void d() {}
      @QueryMapping Object book(String id) { return null; }
      @OnMessage void f(String text) {}
      @Tool("Looks it up") String search(String text) { return ""; } }`,
  });
  expect(routes).toEqual([
    'cron 0 0 * * * *',
    'graphql book',
    'mcp_tool search',
    'queue bills',
    'queue mail',
    'queue orders',
    'websocket /chat',
  ]);
});

test('routes that are registered by calls get their request', async () => {
  const { routes } = await expectMarked({
    'Routes.java': `import org.springframework.web.reactive.function.server.*;
      import static org.springframework.web.reactive.function.server.RequestPredicates.*;
      class Routes { Handler handler;
      Object built() { return RouterFunctions.route().GET("/a", handler::get).POST("/b", request -> null).build(); }
      Object paired() { return RouterFunctions.route(PUT("/c"), handler::get); } }
      class Handler { Object get(ServerRequest request) { return null; } }`,
    'Main.java': `import io.javalin.Javalin; class Main { static void main() {
      Javalin.create().start(7000).get("/d", context -> context.redirect(context.queryParam("to"))); // flaw: open-redirect
    } }`,
  });
  expect(routes).toEqual(['GET /a', 'GET /d', 'POST /b', 'PUT /c']);
});
