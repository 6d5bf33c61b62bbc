export const csharp = {
  name: 'csharp',
  language: 'csharp',
  files: {
    'trial.csproj': `<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><OutputType>Exe</OutputType><NuGetAudit>false</NuGetAudit>
<TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework></PropertyGroup></Project>`,
    'nuget.config': '<configuration><packageSources><clear /></packageSources></configuration>',
  },
  run: `export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
export DOTNET_CLI_HOME="$PWD" DOTNET_NOLOGO=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false
dotnet build --disable-build-servers -v q -o out >&2; dotnet out/trial.dll`,
  program: (codes) => ({
    'Program.cs': `using System; using static System.Text.Encoding;
Func<string, object>[] calls = {${codes.map((code) => `x => ${code}`).join(',\n')}};
var lines = System.IO.File.ReadAllLines("inputs");
for (int i = 0; i < calls.Length; i++) for (int j = 0; j < lines.Length; j++) try {
  var result = calls[i](UTF8.GetString(System.Convert.FromHexString(lines[j])));
  Console.WriteLine($"= {i} {j} {System.Convert.ToHexString(result as byte[] ?? UTF8.GetBytes(result.ToString()))}");
} catch (Exception) {}`,
  }),
  sanitizers: {
    'System.{Net.WebUtility,Web.HttpUtility}.{HtmlEncode,UrlEncode}': '$S(x)',
    'System.Web.HttpUtility.{HtmlAttributeEncode,JavaScriptStringEncode}': '$S(x)',
    'System.Text.Encodings.Web.{Html,JavaScript}Encoder.Default.Encode': '$S(x)',
    'System.Text.Encodings.Web.{Html,JavaScript}Encoder.Encode':
      '$O.Create(System.Text.Unicode.UnicodeRanges.All).Encode(x)',
    'System.{Security.SecurityElement.Escape,Uri.EscapeDataString,Text.RegularExpressions.Regex.Escape}': '$S(x)',
    'System.{IO.Path.Get{FileName,FileNameWithoutExtension,Extension},{Guid,DateTime,Boolean}.Parse}': '$S(x)',
    'System.Enum.Parse': '$S(typeof(DayOfWeek), x)',
    'System.Convert.ToHexString': '$S(UTF8.GetBytes(x))',
    '*.GetHashCode': 'x.$N()',
    '*.IndexOf': 'x.$N("z")',
    '*.ComputeHash': 'System.Security.Cryptography.SHA256.Create().$N(UTF8.GetBytes(x))',
  },
  guards: { 'System.{Int64,Double,Guid}.TryParse': '$S(x, out _)' },
};
