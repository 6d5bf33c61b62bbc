// For each application: a function to rename, and a line marked ADDED that hands a request's input to one of its helpers.
// The edits are made after the refactoring, so they rely on no local name or layout.
export const APPLICATIONS = {
  miniflux: {
    language: 'go',
    renamed: 'ExecuteRequest',
    movedFile: ['internal/reader/fetcher/request_builder.go', 'internal/reader/fetcher/requests.go'],
    flaw: {
      helper: 'ExecuteRequest',
      file: 'internal/ui/about.go',
      edits: [
        [/^import \(/m, '$&\n\t"miniflux.app/v2/internal/reader/fetcher"'],
        [
          /showAboutPage\(\w+ http.ResponseWriter, (\w+) \*http.Request\) \{/,
          '$&\n\tfetcher.NewRequestBuilder().ExecuteRequest2($1.FormValue("added")) // ADDED',
        ],
      ],
    },
  },
  healthchecks: {
    language: 'python',
    renamed: '_redirect_after_login',
    flaw: {
      helper: '_redirect_after_login',
      file: 'hc/accounts/views.py',
      edits: [
        [
          /^def login_link_sent\((\w+): HttpRequest\) -> HttpResponse:/m,
          '$&\n    if "added" in $1.GET:\n        return _redirect_after_login2($1)  # ADDED',
        ],
      ],
    },
  },
  'ruoyi-vue': {
    language: 'java',
    renamed: 'writeBytes',
    flaw: {
      helper: 'FileUtils.writeBytes',
      file: 'ruoyi-admin/src/main/java/com/ruoyi/web/controller/common/CommonController.java',
      edits: [
        [
          /\}\s*$/,
          `@GetMapping("/added") public void added(String name, HttpServletResponse response) throws Exception {
            FileUtils.writeBytes2("/srv/" + name, response.getOutputStream()); // ADDED
          }\n}\n`,
        ],
      ],
    },
  },
  bookstack: {
    language: 'php',
    renamed: 'getAvatarImageData',
    flaw: {
      helper: 'SvgIcon',
      file: 'app/App/HomeController.php',
      edits: [
        [
          /function index\(\s*Request (\$\w+)[^)]*\) \{/,
          "$&\n        (new \\BookStack\\Util\\SvgIcon($1->get('added')))->toHtml(); // ADDED",
        ],
      ],
    },
  },
};
