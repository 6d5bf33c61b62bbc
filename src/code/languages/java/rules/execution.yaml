# Commands, code, templates, deserialisers, XML parsers and regular expressions.
language: java

returns:
  - { symbol: java.lang.Runtime.getRuntime, type: java.lang.Runtime }
  - { symbol: "java.lang.ProcessBuilder.{directory,redirectErrorStream,inheritIO}", type: java.lang.ProcessBuilder }
  - {
      symbol: "org.apache.commons.exec.CommandLine.{parse,addArgument,addArguments}",
      type: org.apache.commons.exec.CommandLine,
    }
  - { symbol: "javax.script.ScriptEngineManager.getEngineBy{Name,Extension,MimeType}", type: javax.script.ScriptEngine }
  - {
      symbol: "javax.xml.parsers.DocumentBuilderFactory.new{,Default}Instance",
      type: javax.xml.parsers.DocumentBuilderFactory,
    }
  - { symbol: javax.xml.parsers.DocumentBuilderFactory.newDocumentBuilder, type: javax.xml.parsers.DocumentBuilder }
  - { symbol: javax.xml.parsers.SAXParserFactory.newInstance, type: javax.xml.parsers.SAXParserFactory }
  - { symbol: javax.xml.parsers.SAXParserFactory.newSAXParser, type: javax.xml.parsers.SAXParser }
  - {
      symbol: [javax.xml.parsers.SAXParser.getXMLReader, org.xml.sax.helpers.XMLReaderFactory.createXMLReader],
      type: org.xml.sax.XMLReader,
    }
  - { symbol: "javax.xml.stream.XMLInputFactory.new{Instance,Factory}", type: javax.xml.stream.XMLInputFactory }
  - { symbol: javax.xml.transform.TransformerFactory.newInstance, type: javax.xml.transform.TransformerFactory }
  - { symbol: javax.xml.transform.TransformerFactory.newTransformer, type: javax.xml.transform.Transformer }

aliases:
  - {
      symbol: org.springframework.expression.spel.standard.SpelExpressionParser,
      is: org.springframework.expression.ExpressionParser,
    }
  - { symbol: "org.thymeleaf.{spring5,spring6}.SpringTemplateEngine", is: org.thymeleaf.TemplateEngine }
  - { symbol: org.apache.velocity.app.VelocityEngine, is: org.apache.velocity.app.Velocity }

sinks:
  # The environment counts too: it chooses the libraries and the shell start-up files that the program loads.
  - { symbol: java.lang.Runtime.exec, category: command, words: { or_line: true }, by_name: "(?i)runtime" }
  - { symbol: java.lang.Runtime.exec, category: command, argument: 1, by_name: "(?i)runtime" }
  - { symbol: java.lang.ProcessBuilder, category: command, argument: all, words: { kept_in: command() } }
  - symbol: java.lang.ProcessBuilder.command
    category: command
    argument: all
    words: { kept_in: command() }
    when: { present: true }
  - symbol: [org.apache.commons.exec.CommandLine, "org.zeroturnaround.exec.ProcessExecutor{,.command}"]
    category: command
    argument: all
    words: true
  - {
      symbol: "org.apache.commons.exec.CommandLine.{addArgument,addArguments}",
      category: command,
      words: { more: true },
    }
  - {
      symbol: "cn.hutool.core.util.RuntimeUtil.{exec,execForStr,execForLines}",
      category: command,
      argument: all,
      words: { or_line: true },
    }
  - symbol:
      - org.apache.commons.exec.CommandLine.parse
      - org.zeroturnaround.exec.ProcessExecutor.commandSplit
      - com.jcraft.jsch.ChannelExec.setCommand
      - java.lang.{System,Runtime}.{load,loadLibrary}
    category: command

  - symbol:
      - javax.script.{ScriptEngine.eval,Compilable.compile}
      - groovy.lang.{GroovyShell.evaluate,GroovyShell.parse,GroovyShell.run,GroovyClassLoader.parseClass}
      - groovy.util.Eval.me
      - bsh.Interpreter.eval
      - org.python.util.PythonInterpreter.{exec,eval}
      - jdk.jshell.JShell{,.create}.eval
    category: code
  - {
      symbol: [org.graalvm.polyglot.Context.eval, org.mozilla.javascript.Context.evaluateString],
      category: code,
      argument: 1,
    }
  - symbol:
      - org.springframework.expression.ExpressionParser.{parseExpression,parseRaw}
      - ognl.Ognl.{getValue,setValue,parseExpression}
      - com.opensymphony.xwork2.{ognl.OgnlUtil.getValue,util.ValueStack.findValue}
      - org.mvel2.MVEL.{eval,evalToString,compileExpression}
      - org.apache.commons.{jexl2,jexl3}.JexlEngine.{createExpression,createScript}
      - org.apache.commons.jxpath.JXPathContext{,.newContext}.{getValue,iterate}
      - com.googlecode.aviator.AviatorEvaluator.{execute,compile}
      - javax.el.ELProcessor.{eval,getValue}
      - javax.validation.ConstraintValidatorContext.buildConstraintViolationWithTemplate
    category: code
    cwe: 917
  - { symbol: "javax.el.ExpressionFactory.create{Value,Method}Expression", category: code, argument: 1, cwe: 917 }
  - {
      symbol: "*.{getMethod,getDeclaredMethod}",
      category: code,
      cwe: 470,
      severity: high,
      confidence: medium,
      when: { present: true },
    }
  - { symbol: [java.lang.Class.forName, java.lang.ClassLoader.loadClass], category: code, cwe: 470, severity: high }
  - {
      symbol:
        [javax.naming.Context.lookup, javax.naming.Context.doLookup, org.springframework.jndi.JndiTemplate.lookup],
      category: code,
      cwe: 74,
    }

  - {
      symbol: [freemarker.template.Template, freemarker.cache.StringTemplateLoader.putTemplate],
      category: template,
      argument: 1,
    }
  - { symbol: org.apache.velocity.app.Velocity.evaluate, category: template, argument: 3 }
  - symbol:
      - org.thymeleaf.TemplateEngine.process
      - com.hubspot.jinjava.Jinjava.render
      - com.github.jknack.handlebars.Handlebars.compileInline
      - "{com.mitchellbosecke.pebble,io.pebbletemplates.pebble}.PebbleEngine.getLiteralTemplate"
      - groovy.text.{Simple,GString,Streaming}TemplateEngine.createTemplate
      - org.apache.commons.lang.StringSubstitutor.createInterpolator.replace
    category: template

  - symbol:
      - java.io.ObjectInputStream
      - java.beans.XMLDecoder
      - org.apache.commons.lang.SerializationUtils.deserialize
      - org.springframework.util.SerializationUtils.deserialize
      - com.caucho.hessian.io.{HessianInput,Hessian2Input}
      - com.esotericsoftware.kryo.Kryo.readClassAndObject
      - com.cedarsoftware.util.io.JsonReader.jsonToJava
    category: deserialize
  - symbol: com.thoughtworks.xstream.XStream.{fromXML,unmarshal}
    category: deserialize
    unless: { argument: receiver, history: "allowTypes|NoTypePermission" }
    # Older versions allow every type until that is revoked.
    unsure_when: { older: { package: xstream, than: "1.4.18" } }
    unsure_unless: { argument: receiver, history: NoTypePermission }
  - symbol: org.yaml.snakeyaml.Yaml.{load,loadAll,loadAs}
    category: deserialize
    confidence: medium
    unless: { argument: receiver, history: SafeConstructor }
  - symbol: com.fasterxml.jackson.databind.ObjectMapper.readValue
    category: deserialize
    when: { argument: receiver, history: "(enable|activate)DefaultTyping" }
  - symbol: com.alibaba.fastjson.{JSON,JSONObject}.{parse,parseObject}
    category: deserialize
    confidence: low
    unless: { argument: 1, present: true }
    unsure_when: { older: { package: fastjson, than: "1.2.83" } }

  - symbol:
      - javax.xml.parsers.{DocumentBuilder,SAXParser}.parse
      - org.xml.sax.XMLReader.parse
      - org.dom4j.io.SAXReader.read
      - org.{jdom,jdom2}.input.SAXBuilder.build
      - org.apache.commons.{digester,digester3}.Digester.parse
      - javax.xml.stream.XMLInputFactory.createXML{Stream,Event}Reader
      - javax.xml.transform.{Transformer.transform,TransformerFactory.newTransformer}
      - javax.xml.validation.{Validator.validate,SchemaFactory.newSchema}
    category: xml
    when: { present: true }
    unless:
      argument: receiver
      history: "disallow-doctype-decl[^)]*true|external-general-entities[^)]*false|(SUPPORT_DTD|SUPPORTING_EXTERNAL_ENTITIES|supportDTD|isSupportingExternalEntities)[^)]*false|ACCESS_EXTERNAL_DTD|accessExternalDTD|setEntityResolver"
    # Each of the other settings leaves parameter entities, or depends on a value or a resolver that is not read here.
    unsure_unless:
      argument: receiver
      history: 'disallow-doctype-decl[^)]*true|external-parameter-entities[^)]*false|SUPPORT_?DTD[^)]*false|(SUPPORTING_?EXTERNAL_?ENTITIES)[^)]*false|ACCESS_?EXTERNAL_?DTD,\s*\)'
  # With both kinds of entity off, a document can still name an outer DTD.
  - symbol: "javax.xml.parsers.{DocumentBuilder,SAXParser}.parse"
    category: xml
    unless: { present: true }
    unsure_when: { argument: receiver, history: "external-parameter-entities[^)]*false" }
    unsure_unless:
      {
        argument: receiver,
        history: "load-external-dtd[^)]*false|disallow-doctype-decl[^)]*true|ACCESS_?EXTERNAL_?DTD",
      }
  # An included document needs no entity.
  - {
      symbol: "javax.xml.parsers.{DocumentBuilder,SAXParser}.parse",
      category: xml,
      when: { argument: receiver, history: 'setXIncludeAware\(true' },
    }

  - { symbol: "java.util.regex.Pattern.{compile,matches}", category: regex }
  - {
      symbol: "java.lang.String.{replaceAll,replaceFirst}",
      category: regex,
      by_name: true,
      when: { argument: 1, present: true },
    }
  - symbol: java.lang.String.matches
    category: regex
    by_name: true
    when: { present: true }
    unless: [{ argument: 1, present: true }, { argument: receiver, named: matcher }]

sanitizers:
  # It suffices only with the codec of the system that runs the command.
  - { symbol: org.owasp.esapi.Encoder.encodeForOS, hinders: command }
  - { symbol: java.util.regex.Pattern.quote, clears: regex }
