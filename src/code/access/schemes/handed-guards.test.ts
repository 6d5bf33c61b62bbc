import { expect, test } from 'vitest';
import { expectLevels } from '../../../../test/support/access.js';

const SPRING = `package app;
import java.util.*;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.bind.annotation.*;`;

test('Spring: public patterns that are gathered in a list cover only their own paths', async () => {
  await expectLevels(
    {
      'src/main/resources/application.yml': 'files: /var/files',
      'src/main/java/app/Security.java': `${SPRING}
@Configuration class Security {
  private static final String[] PUBLIC = { "/first-open", "/docs/**" };
  @Bean SecurityFilterChain chain(HttpSecurity http) throws Exception {
    List<String> paths = new ArrayList<>(Arrays.asList(PUBLIC));
    paths.add("/added-open");
    if (settings.showsStatus()) paths.addAll(List.of("/status-unknown"));
    http.authorizeHttpRequests(auth -> auth
      .requestMatchers(paths.toArray(new String[0])).permitAll()
      .anyRequest().authenticated());
    return http.build();
  }
}`,
      'src/main/java/app/Routes.java': `${SPRING}
@RestController class Routes {
  @GetMapping("/first-open") String first() { return ""; }
  @GetMapping("/docs/a-open") String docs() { return ""; }
  @GetMapping("/added-open") String added() { return ""; }
  @GetMapping("/status-unknown") String status() { return ""; }
  @GetMapping("/other-user") String other() { return ""; }
}`,
    },
    5,
  );
});

test.each([
  'Stream.concat(Arrays.stream(Paths.PUBLIC), Stream.of("/more")).toArray(String[]::new)',
  'ArrayUtils.addAll(Paths.PUBLIC, "/more")',
  'filled.toArray(new String[0])',
])('Spring: a path that may be in %s is not called guarded', async (patterns) => {
  await expectLevels(
    {
      'src/main/resources/application.yml': 'files: /var/files',
      'src/main/java/app/Paths.java': 'package app; class Paths { static final String[] PUBLIC = { "/a-unknown" }; }',
      'src/main/java/app/Security.java': `${SPRING}
@Configuration class Security {
  void fill(List<String> paths) { Collections.addAll(paths, Paths.PUBLIC); }
  @Bean SecurityFilterChain chain(HttpSecurity http) throws Exception {
    List<String> filled = new ArrayList<>(List.of("/more"));
    fill(filled);
    http.authorizeHttpRequests(auth -> auth
      .requestMatchers(${patterns}).permitAll()
      .requestMatchers("/b-unknown").hasRole("ADMIN")
      .anyRequest().authenticated());
    return http.build();
  }
}`,
      'src/main/java/app/Routes.java': `${SPRING}
@RestController class Routes {
  @GetMapping("/a-unknown") String a() { return ""; }
  @GetMapping("/b-unknown") String b() { return ""; }
  @GetMapping("/c-unknown") String c() { return ""; }
}`,
    },
    3,
  );
});

test("Spring: a bean's method in an expression counts for what it does", async () => {
  await expectLevels(
    {
      'src/main/java/app/Door.java': `${SPRING}
@Component("door") class Doors {
  private Account caller() {
    var held = SecurityContextHolder.getContext().getAuthentication();
    if (held != null && held.getPrincipal() instanceof Account account) return account;
    return null;
  }
  public boolean isAdmin() { var user = caller(); return user != null && user.getPermissions().isAdmin(); }
  public boolean canUpload() { var user = caller(); return user != null && user.getPermissions().isCanUpload(); }
  public boolean canEdit() { return caller() != null; }
  public boolean canRead() { return true; }
  public boolean has(String permission) { return true; }
}`,
      'src/main/java/app/Routes.java': `${SPRING}
@EnableMethodSecurity @RestController class Routes {
  @PreAuthorize("@door.isAdmin()") @GetMapping("/a-admin") String a() { return ""; }
  @PreAuthorize("@door.canUpload() or @door.isAdmin()") @GetMapping("/b-admin") String b() { return ""; }
  @PreAuthorize("@door.canEdit()") @GetMapping("/c-user") String c() { return ""; }
  @PreAuthorize("@door.canRead() or @door.isAdmin()") @GetMapping("/d-open") String d() { return ""; }
  @PreAuthorize("@door.has('users:edit')") @GetMapping("/e-open") String e() { return ""; }
}`,
    },
    5,
  );
});

test('Go: middleware that a library chains stands before the handler, and is not taken for it', async () => {
  const { get } = await expectLevels(
    {
      'go.mod': 'module example.org/app',
      'main.go': `package main
import ("context"; "example.com/store"; "go.opentelemetry.io/otel"; "net/http"; "net/url"; "github.com/go-chi/chi/v5"; "github.com/golang-jwt/jwt/v5"; "github.com/justinas/alice"; "example.com/kit/links")
func door(next http.Handler) http.Handler {
  return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
    if _, err := jwt.Parse(r.Header.Get("Authorization"), key); err != nil { http.Error(w, "no", 401); return }
    next.ServeHTTP(w, r)
  })
}
func socketToken(r *http.Request) string { return r.Header.Get("Sec-WebSocket-Protocol") }
func socket(next http.Handler) http.Handler {
  return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
    user, err := store.ByToken(socketToken(r))
    if err != nil { http.Error(w, "no", 401); return }
    next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), "who", user)))
  })
}
func traced(next http.Handler) http.Handler {
  return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
    ctx, _ := otel.Tracer("").Start(r.Context(), "rank")
    if !ctx.Value("who").(store.User).IsAdmin { http.Error(w, "no", 403); return }
    next.ServeHTTP(w, r)
  })
}
func unescapes(next http.Handler) http.Handler {
  return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
    token, err := url.QueryUnescape(r.Header.Get("Authorization"))
    if err != nil || token == "" { http.Error(w, "no", 401); return }
    next.ServeHTTP(w, r)
  })
}
func ranked(next http.Handler) http.Handler {
  return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
    roles, _ := store.HeldBy(r.Header.Get("Authorization"))
    if !roles.Contains(store.Lowest()) { http.Error(w, "no", 403); return }
    next.ServeHTTP(w, r)
  })
}
func idle(next http.Handler) http.Handler {
  return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { next.ServeHTTP(w, r) })
}
func plain(w http.ResponseWriter, r *http.Request) { w.Write(nil) }
func main() {
  r := chi.NewRouter()
  guards := []links.Middleware{door, idle}
  r.Get("/after-user", links.New().Serve(plain, guards...))
  r.Get("/idle-unknown", links.New().Serve(plain, idle))
  r.Handle("/before-user", alice.New(idle).Append(door).ThenFunc(plain))
  r.Handle("/socket-user", alice.New(socket).ThenFunc(plain))
  r.Handle("/traced-admin", alice.New(socket, traced).ThenFunc(plain))
  r.With(unescapes).Get("/unescaped-open", plain)
  r.With(socket, ranked).Get("/ranked-user", plain)
  http.ListenAndServe(":80", r)
}`,
    },
    7,
  );
  expect(get('/ranked-user').ownerCheck).toBeUndefined();
  expect(get('/after-user').point.handler?.name).toBe('plain');
});

test('Express: the user that a verified key stands for is asked for a mask of permissions', async () => {
  const { needs } = await expectLevels(
    {
      'app.ts': `import express from 'express';
import { users } from 'store';
enum Right { ADMIN = 2, EDIT = 8 }
const app = express();
app.use(async (req, res, next) => {
  let user;
  if (req.header('X-API-Key') === process.env.KEY) user = await users.findOne({ where: { id: 1 } });
  if (user) req.user = user;
  next();
});
const needs = (rights?: Right) => (req, res, next) => {
  if (!req.user || !req.user.hasPermission(rights ?? 0)) res.status(403).json({});
  else next();
};
app.get('/a-user', needs(), (req, res) => res.json({}));
app.get('/b-admin', needs(Right.ADMIN), (req, res) => res.json({}));
app.get('/c-admin', needs(Right.EDIT), (req, res) => res.json({}));
app.get('/d-open', (req, res) => res.json({}));`,
    },
    4,
  );
  expect(needs('/b-admin')).not.toEqual(needs('/c-admin'));
});

test("Laravel: a gate that names a policy's method is followed, and Bouncer's abilities count", async () => {
  const action = (name: string): string => `public function ${name}() { $this->authorize('${name} it'); return 1; }`;
  await expectLevels(
    {
      'routes/web.php': `<?php use App\\Http\\Controllers\\Desk; use Illuminate\\Support\\Facades\\Route;
Route::get('/a-admin', [Desk::class, 'edit']);
Route::get('/b-user', [Desk::class, 'read']);
Route::get('/c-open', [Desk::class, 'peek']);
Route::get('/d-admin', function () { if (!auth()->user()->isOwner()) abort(403); return 1; })->middleware('auth');`,
      'app/Http/Controllers/Desk.php': `<?php namespace App\\Http\\Controllers;
class Desk extends \\Illuminate\\Routing\\Controller { ${['edit', 'read', 'peek'].map(action).join('\n')} }`,
      'app/Providers/AppServiceProvider.php': `<?php namespace App\\Providers;
use App\\Policies\\DeskPolicy; use Illuminate\\Support\\Facades\\Gate;
class AppServiceProvider extends \\Illuminate\\Support\\ServiceProvider { public function boot() {
  Gate::define('edit it', [DeskPolicy::class, 'mayEdit']);
  Gate::define('read it', [DeskPolicy::class, 'mayRead']);
  Gate::define('peek it', 'App\\Policies\\DeskPolicy@mayPeek');
} }`,
      'app/Policies/DeskPolicy.php': `<?php namespace App\\Policies; use Silber\\Bouncer\\BouncerFacade;
class DeskPolicy {
  public function mayEdit(User $user) { if (BouncerFacade::can('edit-desk')) { return true; } return false; }
  public function mayRead(User $user) { return true; }
  public function mayPeek(?User $user) { return true; }
}`,
    },
    4,
  );
});
