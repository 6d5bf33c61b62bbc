# The base class library's containers and text.
language: csharp

aliases:
  - { symbol: "System.{Int16,Int32,UInt16,UInt32,UInt64}", is: System.Int64 }
  - { symbol: "System.{Single,Decimal}", is: System.Double }

safe_types:
  - System.{Int64,Double,Boolean,Enum,Guid,DateTime,DateTimeOffset,DateOnly,TimeOnly,TimeSpan}

builtins:
  - { method: "{GetMethod,InvokeMember}", does: reflect }
  - { symbol: "System.Collections.{ArrayList,Generic.List,Generic.Queue,Generic.LinkedList}", does: new_list }
  - { symbol: "System.Collections.Generic.{HashSet,Stack}", does: new_set }
  - {
      symbol: "System.Collections.{Hashtable,Generic.Dictionary,Generic.SortedDictionary,Concurrent.ConcurrentDictionary}",
      does: new_map,
    }
  - { symbol: System.String.Format, does: format }
  - { symbol: System.String.Concat, does: concat }
  - { symbol: System.String.Concat, arguments: 1, does: to_text }
  - { symbol: System.String.Join, does: join }
  - { symbol: System.String.Equals, does: equals }
  - { symbol: System.Convert.ToString, does: to_text }
  - { symbol: ["System.{Int64,Double}.Parse", "System.Convert.To{Int16,Int32,Int64,Double,Decimal}"], does: to_number }
  - { symbol: System.Text.RegularExpressions.Regex, does: pattern }
  - { symbol: System.Text.RegularExpressions.Regex.IsMatch, does: matched_by }
  - { symbol: [System.Text.RegularExpressions.Regex.Replace, pattern.Replace], does: replace_pattern }
  - { symbol: System.Threading.Tasks.Task.Run, does: invoke_later }
  - { symbol: System.Threading.Tasks.Task.FromResult, does: identity }
  - { method: "{Add,Enqueue,Push}", on: list, does: push, gives: status }
  - { method: Add, on: map, does: set }
  - { method: TryAdd, on: map, does: set_default, gives: status }
  - { method: Insert, on: list, does: insert }
  - { method: Dequeue, on: list, does: shift }
  - { method: Pop, on: list, does: pop }
  - { method: Remove, on: [list, map], arguments: 1, does: discard, gives: status }
  - { method: RemoveAt, on: list, does: remove }
  - { method: Clear, on: [list, map], does: clear }
  - { method: AddRange, on: list, does: merge }
  - { method: "{ToList,ToArray}", on: list, does: new_list }
  - { method: "{AsEnumerable,Distinct}", on: list, does: some_items }
  - { method: "{First,FirstOrDefault,Last,Single,SingleOrDefault,Peek}", on: list, does: element }
  - { method: GetValueOrDefault, on: map, does: get }
  - { method: Keys, on: map, property: true, does: keys }
  - { method: Values, on: map, property: true, does: values }
  - { method: "{Length,Count}", property: true, does: length }
  - { method: "{Contains,ContainsKey}", does: contains }
  - { method: ForEach, on: list, does: each }
  - { method: Select, on: list, does: map }
  - { method: Where, on: list, does: filter }
  - { method: "{Any,Exists}", on: list, does: any }
  - { method: "{All,TrueForAll}", on: list, does: all }
  - { method: Invoke, on: function, does: invoke }
  - { method: ConfigureAwait, does: identity }
  - { method: Equals, does: equals }
  - { method: StartsWith, does: starts_with }
  - { method: EndsWith, does: ends_with }
  - { method: Replace, on: text, does: replace }
  - { method: Split, on: text, does: split }
  - { method: "ToUpper{,Invariant}", on: text, does: upper }
  - { method: "ToLower{,Invariant}", on: text, does: lower }
  - { method: Trim, on: text, does: trim }
  - { method: ToString, on: text, does: to_text }

passes:
  - symbol:
      - System.String.*
      - System.Text.{StringBuilder,StringBuilder.ToString,Encoding.UTF8.*,Encoding.ASCII.*}
      - System.IO.{StringReader,MemoryStream}
      - System.{Uri,Convert.ToBase64String}
  - { symbol: "System.Text.StringBuilder.{Append,AppendLine,AppendFormat}", into: receiver, appends: true }
  - { symbol: "System.Text.Encoding.{UTF8,ASCII}.GetString", may_decode: true }
  - { symbol: "System.Text.StringBuilder.{AppendJoin,Insert,Replace}", into: receiver }
  - { symbol: System.IO.Path.Combine, joins: restarting }
  - { symbol: System.IO.Path.Join, joins: relative }
  - { symbol: System.IO.Path.DirectorySeparatorChar, separator: true }
  - { symbol: System.IO.Path.GetFullPath, traits: [normalised, text] }
  - symbol:
      - System.{Convert.FromBase64String,Uri.UnescapeDataString}
      - System.{Net.WebUtility,Web.HttpUtility}.{UrlDecode,HtmlDecode}
    restores: all
  - { symbol: "*.CopyTo{,Async}", from: receiver, into: 0 }

sanitizers:
  - symbol:
      - System.{Net.WebUtility,Web.HttpUtility}.HtmlEncode
      - System.Text.Encodings.Web.HtmlEncoder{,.Default}.Encode
      - System.Security.SecurityElement.Escape
    entities: '<>&"'''
  - { symbol: System.Web.HttpUtility.HtmlAttributeEncode, entities: '<&"''' }
  - symbol:
      [System.Web.HttpUtility.JavaScriptStringEncode, "System.Text.Encodings.Web.JavaScriptEncoder{,.Default}.Encode"]
    without: "<>&'"
    ensures: [single_escaped, double_escaped]
  - { symbol: Ganss.Xss.HtmlSanitizer.Sanitize, hinders: html }
  - { symbol: "System.{Net.WebUtility,Web.HttpUtility}.UrlEncode", only: "-.!*()%+" }
  - { symbol: System.Uri.EscapeDataString, only: "-.~%" }
  - { symbol: "System.IO.Path.{GetFileName,GetFileNameWithoutExtension}", ensures: file_name, without: / }
  - { symbol: System.IO.Path.GetExtension, ensures: [file_name, no_dot_dot], without: / }
  - { symbol: System.Text.RegularExpressions.Regex.Escape, clears: regex }
  - { symbol: Microsoft.Security.Application.Encoder.LdapFilterEncode, hinders: ldap }
  - symbol:
      ["System.{Guid,DateTime,Boolean,Enum}.Parse", System.Convert.ToHexString, "*.{GetHashCode,IndexOf,ComputeHash}"]
    clears: all

guards:
  - symbol: "*.IsLocalUrl"
    ensures: own_host
    source: dotnet/aspnetcore, src/Mvc/Mvc.Core/src/Routing/UrlHelperBase.cs
  - { symbol: "System.{Int64,Double,Guid}.TryParse", clears: all }
