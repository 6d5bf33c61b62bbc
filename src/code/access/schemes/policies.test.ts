// A named policy or a requirement counts for what its code asks.
import { expect, test } from 'vitest';
import { expectLevels } from '../../../../test/support/access.js';

const handler = (name: string, body: string): string => `public class ${name} : IAuthorizationRequirement {}
public class ${name}Handler(Settings settings) : AuthorizationHandler<${name}> {
  protected override Task HandleRequirementAsync(AuthorizationHandlerContext context, ${name} requirement) {
    ${body}
    return Task.CompletedTask;
  }
}`;
const POLICIES = ['a-user', 'b-admin', 'c-open', 'd-unknown', 'e-unknown', 'f-admin', 'g-user'];

const application = (mode: string): Record<string, string> => ({
  'Settings.cs': `public enum Mode { Password, None }
public class Settings { public Options Current => Store.Load(); }
public class Options { public Mode AuthMode { get; set; } = Mode.${mode}; }`,
  'Program.cs': `var builder = WebApplication.CreateBuilder(args);
builder.Services.AddAuthorizationBuilder()
  .AddPolicy("a-user", policy => { policy.Requirements.Add(new Known()); })
  .AddPolicy("b-admin", policy => policy.AddRequirements(new Boss()))
  .AddPolicy("c-open", policy => policy.AddRequirements(new Anyone()))
  .AddPolicy("d-unknown", policy => policy.AddRequirements(new Daytime()))
  .AddPolicy("e-unknown", policy => policy.RequireAssertion(_ => Clock.IsDay()))
  .AddPolicy("f-admin", policy => policy.RequireRole("Boss"))
  .AddPolicy("g-user", policy => policy.RequireAuthenticatedUser());`,
  'Handlers.cs': [
    'using Microsoft.AspNetCore.Authorization;',
    handler(
      'Known',
      `if (context.User.Identity?.IsAuthenticated == true) context.Succeed(requirement);
    if (settings.Current.AuthMode == Mode.None) context.Succeed(requirement);`,
    ),
    handler('Boss', 'if (context.User.IsInRole("Boss")) context.Succeed(requirement);'),
    handler('Anyone', 'context.Succeed(requirement);'),
    handler('Daytime', 'if (Clock.IsDay()) context.Succeed(requirement);'),
  ].join('\n'),
  'Pages.cs': `using Microsoft.AspNetCore.Mvc; using Microsoft.AspNetCore.Authorization;
public class PagesController : Controller {
${POLICIES.map((name, index) => `[Authorize(Policy = "${name}")] [HttpGet("/${name}")] public string Page${index}() { return ""; }`).join('\n')}
}`,
});

test("ASP.NET Core: a policy's handlers are followed", async () => {
  await expectLevels(application('Password'), POLICIES.length);
});

test('ASP.NET Core: a policy that lets everyone in by default is not called guarded', async () => {
  const files = application('None');
  files['Pages.cs'] = (files['Pages.cs'] as string).replace('/a-user', '/a');
  const routes = await expectLevels(files, POLICIES.length - 1);
  expect(['open', 'unknown']).toContain(routes.get('/a').level);
});

test('Flask-Allows: requirements are followed, alone or combined', async () => {
  await expectLevels(
    {
      'app.py': `from flask import Flask, abort
from flask_allows import Allows, And, Or, Permission, Requirement
from flask_login import login_required
app = Flask(__name__)
allows = Allows()
class Known(Requirement):
    def fulfill(self, user): return user.is_authenticated
class Anyone(Requirement):
    def fulfill(self, user): return True
class User:
    @property
    def permissions(self):
        rights = {}
        for group in self.groups:
            for name in group.columns: rights[name] = getattr(group, name)
        return rights
class Has(Requirement):
    def __init__(self, name): self.name = name
    def fulfill(self, user: User): return user.permissions.get(self.name, False)
Boss = And(Known(), Has('admin'))
@app.get('/a-user')
@allows.requires(Or(Boss, Known()))
def a(): return ''
@app.get('/b-admin')
@allows.requires(Known(), Boss)
def b(): return ''
@app.get('/c-open')
@allows.requires(Or(Boss, Anyone()))
def c(): return ''
@app.get('/d-admin')
@login_required
def d():
    if not Permission(Has('hide')): abort(403)
    return ''`,
    },
    4,
  );
});

test('Go: a guard has the options that its builders gave it, unless other code changes them', async () => {
  await expectLevels(
    {
      'main.go': `package main
import ("github.com/gin-gonic/gin"; "github.com/golang-jwt/jwt")
type Options struct { Admin bool; Optional bool; Paused bool }
type Gate struct { options Options }
func NewGate() *Gate { return &Gate{options: Options{Admin: true, Optional: false, Paused: false}} }
func (m *Gate) ForAll() *Gate {
  clone := &Gate{options: m.options}
  clone.options.Admin = false
  return clone
}
func (m *Gate) Maybe() *Gate {
  clone := &Gate{options: m.options}
  clone.options.Optional = true
  return clone
}
func (m *Gate) Add() gin.HandlerFunc {
  return func(c *gin.Context) {
    user, err := jwt.Parse(c.GetHeader("Authorization"), key)
    if err != nil {
      if m.options.Optional { c.Next(); return }
      c.AbortWithStatus(401)
      return
    }
    if m.options.Admin && !user.IsAdmin { c.AbortWithStatus(403); return }
    c.Next()
  }
}
func (m *Gate) Pause() { m.options.Paused = true }
func (m *Gate) UnlessPaused() gin.HandlerFunc {
  return func(c *gin.Context) {
    _, err := jwt.Parse(c.GetHeader("Authorization"), key)
    if err != nil && !m.options.Paused { c.AbortWithStatus(401) }
  }
}
func page(c *gin.Context) { c.JSON(200, "") }
func main() {
  r := gin.New()
  gate := NewGate()
  r.GET("/a-admin", gate.Add(), page)
  r.GET("/b-user", gate.ForAll().Add(), page)
  r.GET("/c-open", gate.ForAll().Maybe().Add(), page)
  r.GET("/d-unknown", gate.UnlessPaused(), page)
}`,
    },
    4,
  );
});
