import { describe, expect, it } from 'vitest';
import { expectMarked } from '../../../../../test/support/engine.js';

/** `main` builds the router, and `routes.Add` in another package adds to it. */
function application(imports: string, main: string, routes: string): Record<string, string> {
  const specs = `net/http os ${imports}`
    .trim()
    .split(' ')
    .map((specifier) => `"${specifier}"`)
    .join('; ');
  return {
    'go.mod': 'module shop\n',
    'main.go': `package main\nimport (${specs}; "shop/routes")\nfunc main() {\n${main}\n}`,
    'routes/routes.go': `package routes\nimport (${specs})\n${routes}`,
  };
}

describe("Go's entry points", () => {
  it("reads net/http's patterns, stripped prefixes and wrapped handlers", async () => {
    const { routes } = await expectMarked(
      application(
        '',
        `mux := http.NewServeMux()
        mux.Handle("/api/", http.StripPrefix("/api", routes.New()))
        mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {})
        http.Handle("/files/", http.FileServer(http.Dir("public")))`,
        `func New() http.Handler {
          mux := http.NewServeMux()
          mux.Handle("DELETE /files/{name}", logged(http.HandlerFunc(remove)))
          return mux
        }
        func logged(next http.Handler) http.Handler {
          return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { next.ServeHTTP(w, r) })
        }
        func remove(w http.ResponseWriter, r *http.Request) { os.Remove(r.PathValue("name")) } // flaw: path-traversal`,
      ),
    );
    expect(routes).toEqual(['ANY /files/', 'DELETE /api/files/{name}', 'GET /']);
  });

  it("reads Gin's groups, middleware and binding", async () => {
    const { routes, entryPoints } = await expectMarked(
      application(
        'github.com/gin-gonic/gin',
        'r := gin.Default()\nr.Any("/ping", func(c *gin.Context) {})\nroutes.Add(r.Group("/api"))',
        `type Form struct { Name string }
        type Files struct{}
        func Add(api *gin.RouterGroup) {
          files := api.Group("/files", requireUser)
          { files.POST("/:id", new(Files).Save); files.Handle(http.MethodPut, "", new(Files).Save) }
        }
        func requireUser(c *gin.Context) {}
        func (f *Files) Save(c *gin.Context) {
          var form Form
          if err := c.ShouldBindJSON(&form); err != nil { return }
          os.Create(form.Name) // flaw: path-traversal
          c.String(200, form.Name)
          c.Data(200, "text/html", []byte(c.Param("id"))) // flaw: cross-site-scripting
        }`,
      ),
    );
    expect(routes).toEqual(['ANY /ping', 'POST /api/files/:id', 'PUT /api/files']);
    expect(entryPoints.find(({ method }) => method === 'POST')?.middleware).toEqual(['requireUser']);
  });

  it("reads Echo's groups, whose middleware follows the handler", async () => {
    const { routes, entryPoints } = await expectMarked(
      application(
        'github.com/labstack/echo/v4',
        'e := echo.New()\nroutes.Add(e.Group("/v1"))',
        `func Add(g *echo.Group) { g.Group("/users").GET("/:name", show, guard) }
        func guard(next echo.HandlerFunc) echo.HandlerFunc { return next }
        func show(c echo.Context) error { return c.HTML(200, c.Param("name")) } // flaw: cross-site-scripting`,
      ),
    );
    expect(routes).toEqual(['GET /v1/users/:name']);
    expect(entryPoints[0]?.handler?.name).toBe('show');
  });

  it("reads Chi's nested routes and mounts", async () => {
    const { routes } = await expectMarked(
      application(
        'github.com/go-chi/chi/v5',
        'r := chi.NewRouter()\nr.Route("/api", func(r chi.Router) { r.Mount("/files", routes.New()) })',
        `func New() http.Handler {
          r := chi.NewRouter()
          r.Group(func(r chi.Router) { r.With(nil).Get("/{name}", read) })
          r.MethodFunc("PUT", "/{name}", read)
          return r
        }
        func read(w http.ResponseWriter, r *http.Request) { os.Open(chi.URLParam(r, "name")) } // flaw: path-traversal`,
      ),
    );
    expect(routes).toEqual(['GET /api/files/{name}', 'PUT /api/files/{name}']);
  });

  it("reads Fiber's groups and mounted applications", async () => {
    const { routes } = await expectMarked(
      application(
        'github.com/gofiber/fiber/v2',
        'app := fiber.New()\nsub := fiber.New()\nroutes.Add(sub.Group("/files"))\napp.Mount("/api", sub)',
        `func Add(r fiber.Router) {
          r.Get("/:name", func(c *fiber.Ctx) error { return c.SendFile(c.Query("f")) }) // flaw: path-traversal
        }`,
      ),
    );
    expect(routes).toEqual(['GET /api/files/:name']);
  });

  it("reads gorilla's chains in any order, and routes from a table", async () => {
    const { routes } = await expectMarked(
      application(
        'github.com/gorilla/mux',
        'r := mux.NewRouter().StrictSlash(true)\nroutes.Add(r.PathPrefix("/api").Subrouter())',
        `type route struct { method, path string; handler http.HandlerFunc }
        var table = []route{{"PUT", "/a", read}, {"POST", "/b", read}}
        func Add(r *mux.Router) {
          r.HandleFunc("/files/{name}", read).Methods(http.MethodGet, "HEAD").Name("file")
          for _, each := range table { r.Methods(each.method).Path(each.path).Handler(each.handler) }
        }
        func read(w http.ResponseWriter, r *http.Request) { os.Open(mux.Vars(r)["name"]) } // flaw: path-traversal`,
      ),
    );
    expect(routes).toEqual(['GET /api/files/{name}', 'HEAD /api/files/{name}', 'POST /api/b', 'PUT /api/a']);
  });

  it("reads Beego's controllers", async () => {
    const { routes } = await expectMarked(
      application(
        'github.com/beego/beego/v2/server/web',
        'web.Router("/files", &routes.Files{})',
        `type Files struct { web.Controller }
        func (f *Files) Get() { os.Open(f.GetString("name")) } // flaw: path-traversal`,
      ),
    );
    expect(routes).toEqual(['GET /files']);
  });

  it('finds gRPC methods, jobs and MCP tools', async () => {
    const { routes } = await expectMarked(
      application(
        'context example.com/pb github.com/robfig/cron/v3 github.com/mark3labs/mcp-go/mcp github.com/mark3labs/mcp-go/server',
        `cron.New().AddFunc("@hourly", func() {})
        server.NewMCPServer("a", "1").AddTool(mcp.NewTool("read"), routes.Read)`,
        `type Files struct { pb.UnimplementedFilesServer }
        func (f *Files) Get(ctx context.Context, in *pb.GetRequest) (*pb.File, error) {
          os.Open(in.GetName()) // flaw: path-traversal
          return nil, nil
        }
        func Read(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
          name, _ := request.RequireString("name")
          os.Open(name) // flaw: path-traversal
          return nil, nil
        }`,
      ),
    );
    expect(routes).toEqual(['cron @hourly', 'mcp_tool read', 'rpc Files/Get']);
  });
});
