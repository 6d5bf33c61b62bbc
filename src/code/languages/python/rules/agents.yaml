# What a language model writes is as untrusted as whatever it has read.
language: python

aliases:
  - { symbol: "openai.{AsyncOpenAI,AzureOpenAI,AsyncAzureOpenAI,Client}", is: openai.OpenAI }
  - { symbol: "{groq.Groq,groq.AsyncGroq,together.Together}", is: openai.OpenAI }
  - { symbol: "anthropic.{AsyncAnthropic,AnthropicBedrock,AnthropicVertex,Client}", is: anthropic.Anthropic }
  - symbol:
      - "langchain_openai.{ChatOpenAI,AzureChatOpenAI,OpenAI}"
      - "{langchain_anthropic.ChatAnthropic,langchain_ollama.ChatOllama,langchain_google_genai.ChatGoogleGenerativeAI}"
      - "langchain{,_community}.{chat_models.ChatOpenAI,chat_models.init_chat_model,llms.OpenAI,chains.LLMChain}"
    is: langchain.Model

sources:
  - symbol:
      - "openai{,.OpenAI}.{chat.completions,completions,responses}.{create,parse,stream}"
      - "openai.{ChatCompletion,Completion}.{create,acreate}"
      - "anthropic.Anthropic{,.beta}.messages.{create,stream}"
      - "google.generativeai.GenerativeModel.{generate_content,start_chat.send_message}"
      - "google.genai.Client.models.generate_content"
      - "{litellm.completion,litellm.acompletion,mistralai.Mistral.chat.complete}"
      - "ollama{,.Client,.AsyncClient}.{chat,generate}"
      - "langchain.Model{,.bind_tools,.with_structured_output}.{invoke,ainvoke,stream,astream,predict,run}"
      - "mcp.ClientSession.{call_tool,read_resource}"
