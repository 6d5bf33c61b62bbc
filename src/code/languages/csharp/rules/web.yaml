language: csharp

aliases:
  - symbol:
      - Microsoft.AspNetCore.Mvc.{Controller,RazorPages.PageModel}
      - System.Web.{Mvc.Controller,Http.ApiController,UI.Page}
    is: Microsoft.AspNetCore.Mvc.ControllerBase
  - symbol:
      - Microsoft.AspNetCore.{Mvc.ControllerBase,Http.IHttpContextAccessor}.HttpContext
      - System.Web.HttpContext{,Base,.Current}
    is: Microsoft.AspNetCore.Http.HttpContext
  - {
      symbol: ["Microsoft.AspNetCore.{Mvc.ControllerBase,Http.HttpContext}.Request", System.Web.HttpRequest],
      is: Microsoft.AspNetCore.Http.HttpRequest,
    }
  - {
      symbol: ["Microsoft.AspNetCore.{Mvc.ControllerBase,Http.HttpContext}.Response", System.Web.HttpResponse],
      is: Microsoft.AspNetCore.Http.HttpResponse,
    }
  - { symbol: Microsoft.AspNetCore.Http.TypedResults, is: Microsoft.AspNetCore.Http.Results }

returns:
  - { symbol: System.Net.Http.IHttpClientFactory.CreateClient, type: System.Net.Http.HttpClient }

sources:
  - symbol:
      - Microsoft.AspNetCore.Http.HttpRequest.{Query,QueryString,Form,Headers,Cookies,Body,BodyReader,RouteValues,Params}
      - Microsoft.AspNetCore.Http.HttpRequest.{Files,InputStream,RawUrl,UrlReferrer,UserAgent,Unvalidated}
      - System.Web.UI.WebControls.{TextBox.Text,HiddenField.Value,FileUpload.FileName,FileUpload.PostedFile}
      - Microsoft.AspNetCore.Http.HttpRequest.Read{Form,FromJson}Async
      - Microsoft.AspNetCore.Mvc.BindProperty
      - System.IO.Compression.ZipArchiveEntry.FullName
      # A model repeats whatever was planted in the text that it read.
      - Microsoft.Extensions.AI.IChatClient.Get{,Streaming}ResponseAsync
      - Microsoft.SemanticKernel.Kernel.InvokePromptAsync
      - OpenAI.Chat.ChatClient.CompleteChat{,Async}
  - { symbol: Microsoft.AspNetCore.Http.HttpRequest.Path, traits: [fixed_host, own_path] }
  - { symbol: ["System.{Environment.GetEnvironmentVariable,Console.ReadLine}"], origin: local }
  - {
      symbol: ["*.{ToListAsync,FirstOrDefaultAsync,SingleOrDefaultAsync,ExecuteReader,ExecuteReaderAsync}"],
      origin: stored,
    }

sinks:
  - symbol: Microsoft.AspNetCore.{Mvc.ControllerBase.Content,Http.Results.Content,Http.Results.Text}
    category: html
    when: { argument: [1, contentType], matches: "html|svg" }
    unsure_when: { argument: [1, contentType], matches: /xml }
  - symbol: Microsoft.AspNetCore.Mvc.ContentResult.Content
    category: html
    assigned: true
    confidence: medium
    unless: { argument: receiver, history: "json|plain" }
  - symbol: Microsoft.AspNetCore.Http.HttpResponse.Write{,Async}
    category: html
    stream: true
    confidence: medium
    unless: { argument: receiver, history: "ContentType.*(json|plain|event-stream)" }
  - {
      symbol: ["Microsoft.AspNetCore.{Html.HtmlString,Components.MarkupString}", System.Web.Mvc.MvcHtmlString],
      category: html,
    }

  - symbol:
      - Microsoft.AspNetCore.Mvc.{RedirectResult,ControllerBase.Redirect,ControllerBase.RedirectPermanent,ControllerBase.RedirectPreserveMethod}
      - Microsoft.AspNetCore.Http.{HttpResponse,Results}.Redirect
    category: redirect
  - { symbol: "Microsoft.AspNetCore.Http.HttpResponse.Headers.{Location,Refresh}", category: redirect, assigned: true }
  - symbol: Microsoft.AspNetCore.Http.HttpResponse.Headers.{Add,Append}
    category: redirect
    argument: 1
    when: { matches: "(^|\\.)(location|refresh)$" }

  - symbol:
      - System.Net.Http.HttpClient.{Get,GetString,GetStream,GetByteArray,GetFromJson,Post,PostAsJson,Put,PutAsJson,Patch,Delete}Async
      - System.Net.WebClient.{DownloadString,DownloadData,DownloadFile,OpenRead,UploadString,UploadData}{,TaskAsync}
      - System.Net.{WebRequest,HttpWebRequest}.Create{,Http}
      - System.Net.Sockets.TcpClient
      - RestSharp.RestClient
    category: request
    when: { present: true }
  - { symbol: System.Net.Http.HttpRequestMessage, category: request, argument: 1, when: { argument: 1, present: true } }
  - {
      symbol: "System.Net.Http.{HttpClient.BaseAddress,HttpRequestMessage.RequestUri}",
      category: request,
      assigned: true,
    }
  - symbol:
      [
        "Microsoft.AspNetCore.Http.HttpResponse.{WriteFile,TransmitFile}",
        System.Web.UI.WebControls.FileUpload.SaveAs,
        "System.Web.HttpPostedFile{,Base}.SaveAs",
      ]
    category: path
  - { symbol: "System.Web.UI.WebControls.{Literal,Label}.Text", category: html, assigned: true, confidence: medium }

passes:
  - { symbol: "Microsoft.AspNetCore.Mvc.ControllerBase.{ViewBag,ViewData}" }

renders:
  - { symbol: Microsoft.AspNetCore.Mvc.ControllerBase.View }
