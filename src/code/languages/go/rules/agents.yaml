# The arguments of MCP tools, and what models write.
language: go

aliases:
  - { symbol: github.com/mark3labs/mcp-go/mcp, is: mcp }
  - { symbol: github.com/modelcontextprotocol/go-sdk/mcp, is: mcp }
  - { symbol: github.com/mark3labs/mcp-go/server, is: mcp }
  - { symbol: "github.com/{sashabaranov/go-openai,openai/openai-go}", is: openai }
  - { symbol: github.com/anthropics/anthropic-sdk-go, is: anthropic }
  - { symbol: google.golang.org/genai, is: genai }
  - { symbol: github.com/tmc/langchaingo/llms, is: llms }

sources:
  - symbol:
      - mcp.CallToolRequest.{Params.Arguments,GetArguments,GetRawArguments}
      - mcp.CallToolRequest.{Get,Require}{String,StringSlice}
      - mcp.{ParseString,ParseArgument,ParseStringMap}
      - mcp.ReadResourceRequest.Params.{URI,Arguments}
  - { symbol: mcp.CallToolRequest.BindArguments, into: 0 }
  - symbol:
      - openai.{NewClient,NewClientWithConfig,Client}.{CreateChatCompletion,CreateChatCompletionStream,CreateCompletion}
      - openai.{NewClient,Client}.{Chat.Completions,Responses}.{New,NewStreaming}
      - anthropic.{NewClient,Client}.Messages.{New,NewStreaming}
      - genai.{NewClient,Client}.Models.{GenerateContent,GenerateContentStream}
      - llms.{GenerateFromSinglePrompt,Model.GenerateContent,Model.Call}
