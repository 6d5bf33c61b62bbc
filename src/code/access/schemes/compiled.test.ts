import { expect, test } from 'vitest';
import { expectLevels } from '../../../../test/support/access.js';

test('Go: groups, wrappers, and a whole router behind one', async () => {
  await expectLevels(
    {
      'go.mod': 'module example.org/app',
      'main.go': `package main
import ("context"; "net/http"; "os"; "github.com/gin-gonic/gin"; "github.com/go-chi/chi/v5"; "github.com/golang-jwt/jwt/v5")
func key(*jwt.Token) (any, error) { return os.Getenv("KEY"), nil }
func door(c *gin.Context) {
  token, err := jwt.Parse(c.GetHeader("Authorization"), key)
  if err != nil || !token.Valid { c.AbortWithStatus(401); return }
  c.Set("who", token.Claims)
  c.Next()
}
func noAbort(c *gin.Context) {
  if _, err := jwt.Parse(c.GetHeader("Authorization"), key); err != nil { c.JSON(401, nil); return }
}
func rank(name string) gin.HandlerFunc {
  return func(c *gin.Context) { if c.MustGet("who").(jwt.MapClaims)["role"] != name { c.AbortWithStatus(http.StatusForbidden) } }
}
func wrap(next http.Handler) http.Handler {
  return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
    cookie, err := r.Cookie("session")
    if err != nil { http.Error(w, "no", http.StatusUnauthorized); return }
    token, err := jwt.Parse(cookie.Value, key)
    if err != nil { http.Error(w, "no", http.StatusUnauthorized); return }
    next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), "who", token)))
  })
}
func done(c *gin.Context) { c.String(200, "done") }
func plain(w http.ResponseWriter, r *http.Request) { w.Write(nil) }
func main() {
  r := gin.Default()
  r.GET("/a-open", done)
  r.GET("/late-open", done, door)
  r.GET("/no-abort-open", noAbort, done)
  in := r.Group("/in")
  in.GET("/early-open", done)
  in.Use(door)
  in.GET("/b-user", done)
  in.GET("/c-admin", rank("boss"), done)
  c := chi.NewRouter()
  c.Get("/d-open", plain)
  c.Group(func(g chi.Router) { g.Use(wrap); g.Get("/e-user", plain) })
  mux := http.NewServeMux()
  mux.Handle("/f-user", wrap(http.HandlerFunc(plain)))
  mux.HandleFunc("/g-open", plain)
  inner := http.NewServeMux()
  inner.HandleFunc("/h-user", plain)
  http.ListenAndServe(":1", wrap(inner))
}`,
    },
    11,
  );
});

test('Rust: layers and extractors', async () => {
  await expectLevels(
    {
      'Cargo.toml': '[package]\nname = "app"',
      'src/main.rs': `use axum::{Router, routing::get, middleware, middleware::Next, extract::{Request, FromRequestParts}, http::StatusCode};
struct Who(Claims);
impl FromRequestParts<()> for Who {
  async fn from_request_parts(parts: &mut Parts, _: &()) -> Result<Self, StatusCode> {
    let token = parts.headers.get("authorization").ok_or(StatusCode::UNAUTHORIZED)?;
    let data = jsonwebtoken::decode(token, &KEY, &RULES).map_err(|_| StatusCode::UNAUTHORIZED)?;
    Ok(Who(data.claims))
  }
}
async fn door(request: Request, next: Next) -> Result<Response, StatusCode> {
  match jsonwebtoken::decode(request.headers().get("authorization"), &KEY, &RULES) {
    Ok(_) => Ok(next.run(request).await),
    Err(_) => Err(StatusCode::UNAUTHORIZED),
  }
}
async fn done() -> &'static str { "done" }
async fn mine(who: Who) -> &'static str { "done" }
async fn perhaps(who: Option<Who>) -> &'static str { "done" }
fn main() {
  let app = Router::new().route("/a-user", get(done)).layer(middleware::from_fn(door))
    .route("/b-open", get(done)).route("/c-user", get(mine)).route("/d-open", get(perhaps));
}`,
    },
    4,
  );
});

test('ASP.NET: attributes, conventions and the fallback policy', async () => {
  const things = `using Microsoft.AspNetCore.Mvc;
[Authorize] public class Base : ControllerBase {}
public class Things : Base {
  [HttpGet("/a-user")] public string A() => "done";
  [AllowAnonymous] [Authorize(Roles = "Boss")] [HttpGet("/b-open")] public string B() => "done";
  [Authorize(Roles = "Boss, Chef")] [Authorize(Policy = "Refunds")] [HttpGet("/c-admin")] public string C() => "done";
  [HttpGet("/d-admin")] public IActionResult D() { if (!User.IsInRole("Boss")) return Forbid(); return Ok(); }
}`;
  const program = (
    setting: string,
    level: string,
  ): string => `var builder = WebApplication.CreateBuilder(args); ${setting}
var app = builder.Build();
app.MapGet("/e-${level}", () => "done");
app.MapGet("/f-admin", () => "done").RequireAuthorization("Refunds");
var group = app.MapGroup("/in").RequireAuthorization();
group.MapGet("/g-user", () => "done");
group.MapGet("/h-open", () => "done").AllowAnonymous();`;
  const routes = await expectLevels({ 'Things.cs': things, 'Program.cs': program('', 'open') }, 8);
  expect(routes.needs('/c-admin')).toEqual([['Boss', 'Chef'], ['Refunds']]);
  const fallback = 'builder.Services.AddAuthorization(options => { options.FallbackPolicy = options.DefaultPolicy; });';
  await expectLevels({ 'Program.cs': program(fallback, 'user') }, 4);
});

test("Java: Shiro, and a project's own annotation with its interceptor or aspect", async () => {
  const routes = await expectLevels(
    {
      'Config.java': `import org.aspectj.lang.annotation.*;
@interface Limit { boolean on() default true; }
@interface Rank { String value(); }
class Door implements HandlerInterceptor {
  public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
    Limit limit = ((HandlerMethod) handler).getMethodAnnotation(Limit.class);
    if (limit == null || !limit.on()) return true;
    return request.getSession().getAttribute("user") != null;
  }
}
@Aspect class Ranks {
  @Before("@annotation(rank)") public void check(Rank rank) {
    if (!SecurityUtils.getSubject().hasRole(rank.value())) throw new IllegalStateException();
  }
}
class Config {
  public void addInterceptors(InterceptorRegistry registry) { registry.addInterceptor(new Door()); }
  ShiroFilterFactoryBean shiro(ShiroFilterFactoryBean bean, Map<String, String> map) {
    map.put("/out/**", "anon");
    map.put("/**", "authc");
    bean.setFilterChainDefinitionMap(map);
  }
}`,
      'Things.java': `@RestController class Things {
  @GetMapping("/a-user") String a() { return "done"; }
  @GetMapping("/out/b-open") String b() { return "done"; }
  @RequiresPermissions({"x:read", "x:write"}) @GetMapping("/c-admin") String c() { return "done"; }
  @RequiresRoles(value = {"boss", "chef"}, logical = Logical.OR) @GetMapping("/d-admin") String d() { return "done"; }
  @Limit @GetMapping("/out/e-user") String e() { return "done"; }
  @Limit(on = false) @GetMapping("/out/f-open") String f() { return "done"; }
  @Rank("boss") @GetMapping("/g-admin") String g() { return "done"; }
}`,
    },
    7,
  );
  expect(['/c-admin', '/d-admin', '/g-admin'].map(routes.needs)).toEqual([
    [['x:read'], ['x:write']],
    [['boss', 'chef']],
    [['boss']],
  ]);
});
