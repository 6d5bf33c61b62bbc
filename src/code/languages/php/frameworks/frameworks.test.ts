import { describe, expect, it } from 'vitest';
import { expectMarked } from '../../../../../test/support/engine.js';

describe("PHP's entry points", () => {
  it("reads Laravel's groups, resources and controllers", async () => {
    const { routes, entryPoints } = await expectMarked({
      'routes/web.php': `<?php
        use App\\Http\\Controllers\\PostController;
        use Illuminate\\Support\\Facades\\Route;
        Route::get('/hello/{name}', fn ($name) => "Hello $name"); // flaw: cross-site-scripting
        Route::prefix('admin')->middleware('auth')->group(function () {
          Route::resource('posts', PostController::class)->only(['index', 'show']);
          Route::controller(PostController::class)->group(function () { Route::post('find', 'find')->middleware('throttle'); });
        });`,
      'routes/api.php': `<?php Route::group(['prefix' => 'v1'], function () { Route::match(['get', 'put'], 'posts', 'PostController@index'); });`,
      'app/Models/Post.php':
        '<?php namespace App\\Models; class Post extends \\Illuminate\\Database\\Eloquent\\Model {}',
      'app/Http/Controllers/PostController.php': `<?php namespace App\\Http\\Controllers;
        use App\\Models\\Post; use Illuminate\\Http\\Request; use Illuminate\\Support\\Facades\\DB;
        class PostController {
          function index(Request $request) {
            Post::where('title', $request->input('q'))->whereRaw('a = ?', [$request->input('q')]); // cleared
            DB::select("SELECT $request->column"); // flaw: sql-injection
            DB::select('SELECT ' . $request->user()->id);
            return Post::query()->orderByRaw($request->query('sort'))->get(); // flaw: sql-injection
          }
          function show($id) { return DB::table('posts')->whereRaw("id = $id")->first(); } // flaw: sql-injection
          function find() {
            if (request()->has('back')) return redirect()->route('home', ['q' => request('q')]);
            return redirect(request('next')); // flaw: open-redirect
          }
        }`,
    });
    expect(routes).toEqual([
      'GET /admin/posts',
      'GET /admin/posts/{post}',
      'GET /api/v1/posts',
      'GET /hello/{name}',
      'POST /admin/find',
      'PUT /api/v1/posts',
    ]);
    expect(entryPoints.find(({ method }) => method === 'POST')?.middleware).toEqual(['auth', 'throttle']);
  });

  it("reads Symfony's attributes, annotations and YAML", async () => {
    const { routes } = await expectMarked({
      'config/routes.yaml': `controllers: { resource: ../src/Controller/, type: attribute }\nshop: { resource: routes/shop.yaml, prefix: /shop }`,
      'config/routes/shop.yaml':
        'go:\n  path: /go/{to}\n  controller: App\\Controller\\BlogController::go\n  methods: GET|HEAD\n',
      'src/Controller/BlogController.php': `<?php namespace App\\Controller;
        use Symfony\\Component\\Routing\\Attribute\\Route;
        use Symfony\\Component\\HttpFoundation\\{Request, Response};
        #[Route('/blog')]
        class BlogController extends \\Symfony\\Bundle\\FrameworkBundle\\Controller\\AbstractController {
          function __construct(private \\Doctrine\\ORM\\EntityManagerInterface $manager) {}
          #[Route('/{slug}/{page}', name: 'show', methods: ['GET'])]
          function show(string $slug, int $page) {
            $this->manager->createQuery("SELECT $page"); // cleared
            $this->manager->createQueryBuilder()->where("p.slug = '$slug'"); // flaw: sql-injection
            return new Response($this->renderView('show.html.twig', ['slug' => $slug]));
          }
          /** @Route("/search", name="search", methods={"POST"}) */
          function search(Request $request) { return new Response($request->request->get('q')); } // flaw: cross-site-scripting
          function go($to) { return $this->redirect($to); } // flaw: open-redirect
        }`,
    });
    expect(routes).toEqual(['GET /blog/{slug}/{page}', 'GET /shop/go/{to}', 'HEAD /shop/go/{to}', 'POST /blog/search']);
  });

  it("reads WordPress's hooks, REST routes and shortcodes", async () => {
    const { routes } = await expectMarked({
      'shop.php': `<?php defined('ABSPATH') || exit;
        add_action('wp_ajax_nopriv_find', 'shop_find');
        add_shortcode('badge', function ($attributes) {
          $given = shortcode_atts(['color' => 'red', 'label' => ''], $attributes);
          if ($given['label']) return '<b>' . esc_html($given['label']) . '</b>';
          return '<b class="' . $given['color'] . '">'; // flaw: cross-site-scripting
        });
        new Shop_Api();
        function shop_find() {
          global $wpdb;
          $name = sanitize_text_field(wp_unslash($_POST['name']));
          $wpdb->get_results("SELECT * FROM {$wpdb->prefix}t WHERE a = '$name'"); // flaw: sql-injection
          $wpdb->get_results($wpdb->prepare("SELECT * FROM {$wpdb->prefix}t WHERE a = %s", $name));
          echo $name; // cleared
        }`,
      'includes/api.php': `<?php class Shop_Api {
          protected $namespace = 'shop/v1';
          function __construct() { add_action('rest_api_init', [$this, 'register']); }
          function register() {
            register_rest_route($this->namespace, '/files', [['methods' => WP_REST_Server::DELETABLE, 'callback' => [$this, 'remove']]]);
          }
          function remove($request) { unlink($request['name']); } // flaw: path-traversal
        }`,
    });
    expect(routes).toEqual([
      'ANY /wp-admin/admin-ajax.php?action=find',
      'DELETE /wp-json/shop/v1/files',
      'rpc [badge]',
    ]);
  });

  it("puts the middleware of Slim's group with no prefix before its routes", async () => {
    const { entryPoints } = await expectMarked({
      'routes.php': `<?php use Slim\\Routing\\RouteCollectorProxy; global $app;
        $app->group('', function (RouteCollectorProxy $group) {
          $group->get('/home', function ($request, $response) { return $response; });
        })->add(AuthMiddleware::class);`,
    });
    expect(entryPoints.map(({ middleware }) => middleware.join())).toEqual([expect.stringMatching(/AuthMiddleware/i)]);
  });

  it("reads Slim's groups, and MCP tools", async () => {
    const { routes } = await expectMarked({
      'app.php': `<?php $app = Slim\\Factory\\AppFactory::create();
        $app->group('/api', function ($group) {
          $group->get('/{name}', function ($request, $response, $args) {
            $response->getBody()->write($args['name']); // flaw: cross-site-scripting
          });
        });`,
      'tools.php': `<?php class Tools {
          #[Mcp\\Capability\\Attribute\\McpTool(name: 'read')]
          function readFile(string $path) { return file_get_contents($path); } // flaw: path-traversal
        }`,
    });
    expect(routes).toEqual(['GET /api/{name}', 'mcp_tool read']);
  });
});
