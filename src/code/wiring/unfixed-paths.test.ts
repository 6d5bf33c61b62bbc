import { describe, expect, it } from 'vitest';
import { analyse, expectMarked } from '../../../test/support/engine.js';

async function servedBy(files) {
  const { entryPoints } = await analyse(files);
  return entryPoints
    .filter(({ handler }) => handler)
    .map(({ framework, method }) => `${framework} ${method}`)
    .sort();
}

const GO = `package main
  import ("net/http"; "os"; "github.com/gin-gonic/gin"; "github.com/go-chi/chi/v5")
  func serve(w http.ResponseWriter, r *http.Request) {}`;
const LARAVEL = '<?php use Illuminate\\Support\\Facades\\Route;';

describe('a handler with no fixed path', () => {
  it('gets input if it answers every request', async () => {
    const { routes } = await expectMarked({
      'app.js': `const app = require('express')();
        const { exec } = require('child_process');
        app.use((a, b, next) => next());
        app.use((a, b) => exec(a.query.c)); // flaw: command-injection
        new (require('koa'))().use((a) => exec(a.query.c)); // flaw: command-injection`,
    });
    expect(routes).toEqual(['ANY /*', 'ANY /*']);
  });

  it('is an entry point if it is the fallback', async () => {
    const served = await servedBy({
      'main.go': `${GO}\nfunc main() { gin.New().NoRoute(func(c *gin.Context) {}); chi.NewRouter().NotFound(serve) }`,
      'routes/web.php': `${LARAVEL} Route::fallback(function () {});`,
      'Program.cs': 'var app = WebApplication.Create(); app.MapFallback((string a) => "");',
      'src/main.rs': 'use axum::Router; async fn rest() {} fn main() { let app = Router::new().fallback(rest); }',
    });
    expect(served).toEqual(['aspnetcore ANY', 'axum ANY', 'chi ANY', 'gin ANY', 'laravel GET']);
  });

  it('is an entry point if its path is computed', async () => {
    const served = await servedBy({
      'main.go': `${GO}
        func main() { path := os.Getenv("HOOK"); http.HandleFunc(path, serve); chi.NewRouter().Get(path+"/a", serve) }`,
      'routes/web.php': `${LARAVEL} Route::post(config('hook'), function () {});`,
      'slim.php':
        "<?php $app = \\Slim\\Factory\\AppFactory::create(); $app->post(getenv('HOOK'), function ($a, $b) {});",
      'Program.cs': 'var app = WebApplication.Create(); app.MapGet(app.Configuration["Hook"], (string a) => "");',
      'Main.java': `import static spark.Spark.*;
        class Main { public static void main(String[] all) { get("/a", (a, b) -> ""); put(all[0], (a, b) -> ""); } }`,
      'config/routes.rb': "Rails.application.routes.draw do\n  get ENV['HOOK'], to: 'things#show'\nend",
      'app/controllers/things_controller.rb': 'class ThingsController < ActionController::Base\n  def show\n  end\nend',
    });
    expect(served).toEqual([
      'aspnetcore GET',
      'chi GET',
      'laravel POST',
      'net/http ANY',
      'rails GET',
      'slim POST',
      'spark GET',
      'spark PUT',
    ]);
  });
});
