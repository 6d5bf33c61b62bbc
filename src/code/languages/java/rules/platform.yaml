# The JDK's containers, text and concurrency, and the libraries that extend them.
language: java

aliases:
  - { symbol: javax.servlet.ServletInputStream, is: java.io.InputStream }
  - { symbol: java.util.concurrent.ConcurrentMap, is: java.util.Map }
  - { symbol: jakarta, is: javax }
  - { symbol: "org.apache.commons.{lang3,text}", is: org.apache.commons.lang }
  - { symbol: java.lang.StringBuffer, is: java.lang.StringBuilder }

safe_types:
  - "{int,long,short,float,double,boolean}"
  - java.lang.{Integer,Long,Short,Float,Double,Boolean,Number}
  - java.math.{BigDecimal,BigInteger}
  - java.util.{UUID,Date,Calendar}
  - java.sql.{Date,Timestamp}
  - java.time.{Instant,Duration,LocalDate,LocalTime,LocalDateTime,OffsetDateTime,ZonedDateTime,Year,YearMonth}

builtins:
  - { symbol: "*.{getMethod,getDeclaredMethod}", method: "{getMethod,getDeclaredMethod}", does: method_named }
  - { method: "{getField,getDeclaredField}", arguments: 1, does: field_named }
  - symbol:
      - java.util.{ArrayList,LinkedList,Vector,Stack,ArrayDeque}
      - java.util.concurrent.{CopyOnWriteArrayList,ConcurrentLinkedQueue,ConcurrentLinkedDeque}
      - java.util.concurrent.{ArrayBlockingQueue,LinkedBlockingQueue,LinkedBlockingDeque}
      - java.util.Collections.{emptyList,emptySet}
    does: new_list
  - symbol: ["java.util.{HashSet,LinkedHashSet,TreeSet,PriorityQueue}", java.util.concurrent.CopyOnWriteArraySet]
    does: new_set
  - symbol:
      - java.util.{HashMap,LinkedHashMap,TreeMap,Hashtable,IdentityHashMap,WeakHashMap,EnumMap}
      - java.util.concurrent.{ConcurrentHashMap,ConcurrentSkipListMap}
      - java.util.Collections.emptyMap
      - com.google.common.collect.Maps.{newHashMap,newLinkedHashMap,newTreeMap,newConcurrentMap}
      - org.springframework.ui.ModelMap
      - org.apache.velocity.VelocityContext
    does: new_map
  - symbol:
      - java.util.{List,Set,EnumSet,stream.Stream}.of
      - java.util.Arrays.asList
      - java.util.Optional.{of,ofNullable}
      # A builder is the list of its pieces.
      - java.lang.StringBuilder
      - java.util.Collections.{singleton,singletonList}
      - com.google.common.collect.{ImmutableList.of,ImmutableSet.of,Lists.newArrayList,Sets.newHashSet}
    does: list_of
  - {
      symbol: [java.util.Map.of, java.util.Collections.singletonMap, com.google.common.collect.ImmutableMap.of],
      does: map_of,
    }
  - { symbol: "java.util.{List,Map}.copyOf", does: copy }
  - { symbol: java.util.Set.copyOf, does: new_set }
  - { symbol: java.util.Arrays.copyOf, does: mixed }
  - symbol:
      - java.util.Collections.{unmodifiable,synchronized}{List,Set,Map,Collection}
      - java.util.Collections.{list,enumeration}
      - java.util.Arrays.stream
      - java.util.Objects.requireNonNull
      - java.util.concurrent.CompletableFuture.completedFuture
    does: identity
  - { symbol: "java.util.Collections.{shuffle,sort,reverse,swap,rotate}", does: shuffle }
  - { symbol: "java.util.Arrays.{sort,parallelSort}", does: shuffle }
  - { symbol: "java.util.Arrays.{setAll,parallelSetAll,parallelPrefix}", does: mix }
  - { symbol: java.util.Collections.addAll, does: mix, gives: status }
  - { symbol: java.util.Objects.equals, does: equals }
  - { symbol: "org.apache.commons.lang.StringUtils.equals{,IgnoreCase}", does: equals }
  - { symbol: org.apache.commons.lang.ArrayUtils.contains, does: contains }
  - { symbol: org.apache.commons.lang.StringUtils.contains, does: contains }
  - { symbol: org.apache.commons.lang.StringUtils.startsWith, does: starts_with }
  - { symbol: [java.lang.String.format, java.text.MessageFormat.format], does: format }
  - { symbol: [java.lang.String.join, org.apache.commons.lang.StringUtils.join], does: join }
  - { symbol: "java.lang.{String,String.valueOf,Character.toString}", does: to_text }
  - { symbol: java.util.Objects.toString, arguments: 1, does: to_text }
  - symbol:
      - java.lang.{Integer,Long,Short,Byte,Float,Double}.valueOf
      - java.lang.{Integer.parseInt,Long.parseLong,Short.parseShort,Float.parseFloat,Double.parseDouble}
      - org.apache.commons.lang.math.NumberUtils.{toInt,toLong,toDouble}
    does: to_number
  - { symbol: java.util.regex.Pattern.compile, does: pattern }
  - { symbol: java.util.regex.Pattern.matches, does: matches_whole }
  - { symbol: "java.util.concurrent.CompletableFuture.{supplyAsync,runAsync}", does: invoke_later }
  - { symbol: java.lang.System.exit, does: exit }

  - { method: add, on: list, does: insert, gives: status }
  - { method: "{addLast,offer,offerLast,addElement}", on: list, does: push, gives: status }
  # A stack pushes at its end, and a deque at its start.
  - { method: push, on: list, does: mix }
  - { method: pop, on: list, does: take }
  - { method: "{addFirst,offerFirst}", on: list, does: unshift, gives: status }
  - { method: "{poll,pollFirst,removeFirst,take}", on: list, does: shift }
  - { method: "{pollLast,removeLast}", on: list, does: pop }
  - { method: "{getFirst,peekFirst,firstElement}", on: list, does: first }
  - { method: "{getLast,peekLast,lastElement}", on: list, does: last }
  - { method: "{peek,element,next,nextElement,previous,orElseThrow}", on: list, does: element }
  - { method: set, on: list, does: exchange }
  - { method: put, on: map, does: exchange }
  - { method: "{addAttribute,addObject}", does: set }
  - { symbol: javax.servlet.ServletRequest.setAttribute, does: set }
  - { symbol: javax.servlet.ServletRequest.getAttribute, does: get }
  - { method: entrySet, on: map, does: entries }
  - { method: getKey, on: list, does: first }
  - { method: getValue, on: list, does: last }
  - { method: "{get,getOrDefault,elementAt}", on: [list, map], does: get }
  - { method: remove, on: [list, map], arguments: [0, 1], does: remove }
  - { method: clear, on: [list, map], does: clear }
  - { method: "{addAll,putAll}", on: [list, map], arguments: 1, does: merge, gives: status }
  - { method: "{clone,toArray,toList}", on: [list, map], does: copy }
  - { method: "{stream,parallelStream,parallel,iterator,listIterator,elements}", on: list, does: identity }
  - { method: sort, on: list, does: shuffle }
  - { method: "{sorted,distinct,reversed}", on: list, does: some_items }
  - { method: subList, on: list, does: view }
  - { method: keySet, on: map, does: keys }
  - { method: values, on: map, does: values }
  - { method: size, does: length }
  - { method: length, property: true, does: length }
  - { method: length, does: length }
  - { method: indexOf, does: index_of }
  - { method: "{contains,containsKey}", does: contains }
  - { method: "{forEach,ifPresent}", on: list, does: each }
  - { method: "{map,mapToObj}", on: list, does: map }
  - { method: filter, on: list, does: filter }
  - { method: anyMatch, on: list, does: any }
  - { method: allMatch, on: list, does: all }

  - { method: "{thenApply,thenAccept,thenRun,thenCompose}{,Async}", does: then }
  # A lambda implements the one method of its interface, whatever that is called.
  - { method: "*", on: function, does: invoke }
  - { method: "{andThen,compose,negate,and,or,reversed,thenComparing}", on: function, does: unknown }

  - { method: append, on: list, does: append }
  - { method: insert, on: list, does: insert }
  - { method: replace, on: list, does: mix }
  - { method: "{reverse,delete,deleteCharAt}", on: list, does: shuffle }
  - { method: "{toString,substring}", on: list, does: to_text }
  - { method: length, on: list, does: to_number }

  - { method: "{equals,equalsIgnoreCase,contentEquals}", does: equals }
  - { method: startsWith, does: starts_with }
  - { method: endsWith, does: ends_with }
  - { method: matches, does: matched_whole_by }
  - { method: charAt, on: text, does: get }
  - { method: "{substring,subSequence}", on: text, does: slice }
  - { method: concat, on: text, does: concat }
  - { method: formatted, on: text, does: format }
  - { method: split, on: text, does: split }
  - { method: replace, on: text, does: replace }
  - { method: replaceAll, on: text, does: replace_pattern }
  - { method: toUpperCase, on: text, does: upper }
  - { method: toLowerCase, on: text, does: lower }
  - { method: "{trim,strip}", on: text, does: trim }
  - { method: toString, on: text, does: to_text }
  - { method: intern, on: text, does: identity }

passes:
  - symbol:
      - java.lang.String.copyValueOf
      - "*.{getBytes,toCharArray}"
      - javax.servlet.http.Cookie.{getName,getValue}
      - java.lang.{Character,Integer,Long,Float,Double,Boolean}.*
      - java.util.{Arrays.*,Objects.*,StringJoiner,StringJoiner.*,StringTokenizer,StringTokenizer.*}
      - java.io.{StringReader,ByteArrayInputStream,InputStreamReader,BufferedReader,BufferedInputStream}
      - java.util.Base64.{getEncoder,getDecoder,getUrlEncoder,getUrlDecoder,getMimeDecoder}
      - java.util.Base64.{getEncoder,getUrlEncoder}.*
      - org.apache.commons.codec.binary.Base64.encodeBase64{,String,URLSafeString}
      - org.apache.commons.lang.StringUtils.*
      - org.springframework.util.StringUtils.*
  - symbol:
      - java.net.URLDecoder.decode
      - java.util.Base64.{getDecoder,getUrlDecoder,getMimeDecoder}.decode
      - org.apache.commons.codec.binary.{Base64.decodeBase64,Hex.decodeHex}
      - org.springframework.web.util.UriUtils.decode
    from: 0
    restores: all
  - symbol:
      - org.apache.commons.lang.StringEscapeUtils.unescape{Html,Html4,Xml,Java,EcmaScript}
      - org.springframework.web.util.HtmlUtils.htmlUnescape
      - org.owasp.esapi.Encoder.{decodeForHTML,decodeFromURL,canonicalize}
    from: 0
    restores: html
  - { symbol: java.lang.System.arraycopy, from: 0, into: 2 }
  - { symbol: java.util.Arrays.fill, from: last, into: 0 }
  - {
      symbol: "java.io.{InputStream,Reader,InputStreamReader,BufferedReader,BufferedInputStream}.{read,transferTo}",
      from: receiver,
      into: 0,
    }
  - { symbol: "java.util.Map.{get,remove}", from: receiver }
  - {
      symbol: ["org.apache.commons.io.IOUtils.copy{,Large}", "org.springframework.util.{Stream,FileCopy}Utils.copy"],
      from: 0,
      into: 1,
    }
  - { symbol: org.springframework.beans.BeanUtils.copyProperties, from: 0, into: 1 }
  - { symbol: "org.apache.commons.beanutils.BeanUtils.{copyProperties,populate}", from: 1, into: 0 }
