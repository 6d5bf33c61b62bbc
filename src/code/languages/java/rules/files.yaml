# Paths and outbound requests.
language: java

returns:
  - symbol:
      - java.nio.file.{Paths.get,Path.of}
      - java.nio.file.Path.{resolve,resolveSibling,normalize,toAbsolutePath,toRealPath,getParent}
      - java.nio.file.Files.create{TempDirectory,TempFile,Directory,Directories,File}
      - java.io.File.toPath
    type: java.nio.file.Path
  - { symbol: [java.nio.file.Path.toFile, "java.io.File.get{Canonical,Absolute,Parent}File"], type: java.io.File }
  - { symbol: ["java.net.URI.{create,resolve,normalize}", java.net.URL.toURI], type: java.net.URI }
  - { symbol: java.net.URI.toURL, type: java.net.URL }
  - symbol: org.springframework.web.reactive.function.client.WebClient.{create,builder.build,get,post,put,patch,delete,method}
    type: org.springframework.web.reactive.function.client.WebClient
  - {
      symbol: "org.springframework.web.client.RestClient.{create,builder.build,get,post,put,patch,delete,method}",
      type: org.springframework.web.client.RestClient,
    }
  - { symbol: "okhttp3.Request.Builder.{get,post,put,header,addHeader}", type: okhttp3.Request.Builder }

aliases:
  - { symbol: org.springframework.web.client.RestOperations, is: org.springframework.web.client.RestTemplate }
  - { symbol: org.apache.hc.client5.http.classic.methods, is: org.apache.http.client.methods }

passes:
  - { symbol: "java.nio.file.Files.{write,writeString}", from: 0 }
  - { symbol: [java.io.File, "java.nio.file.{Paths.get,Path.of}"], joins: relative }
  - { symbol: java.nio.file.Path.resolve, joins: restarting }
  - { symbol: "java.io.File.separator{,Char}", separator: true }
  - { symbol: ["java.io.File.{getPath,getAbsolutePath,toString}", java.nio.file.Path.toString], traits: text }
  - { symbol: java.io.File.toPath, loses: text }
  - symbol:
      - java.io.File.{getAbsoluteFile,getParent,getParentFile,toURI}
      - java.nio.file.Path.{resolveSibling,toAbsolutePath,toFile,toUri,getParent}
      - java.net.{URL,URI,URI.create,URI.toURL,URL.toURI,URI.toString,URL.toString}
  - {
      symbol: [java.io.File.getCanonicalFile, "java.nio.file.Path.{normalize,toRealPath}"],
      traits: normalised,
      loses: text,
    }
  - symbol:
      - java.io.File.getCanonicalPath
      - org.apache.commons.io.FilenameUtils.normalize
      - org.springframework.util.StringUtils.cleanPath
    traits: [normalised, text]

sinks:
  # A path does harm where it is used, so a check between making it and using it counts.
  - symbol:
      - java.io.RandomAccessFile
      - java.util.{zip.ZipFile,jar.JarFile}
      - java.nio.channels.{FileChannel,AsynchronousFileChannel}.open
      - java.nio.file.Files.{readAllBytes,readAllLines,readString,lines,list,walk,write,writeString,delete,deleteIfExists}
      - java.nio.file.Files.new{InputStream,OutputStream,BufferedReader,BufferedWriter,ByteChannel,DirectoryStream}
      - java.nio.file.Files.create{File,Directory,Directories}
      - org.apache.commons.io.FileUtils.{readFileToString,readFileToByteArray,readLines,openInputStream,openOutputStream}
      - org.apache.commons.io.FileUtils.{write,writeStringToFile,writeByteArrayToFile,writeLines,forceDelete,deleteQuietly,deleteDirectory}
      - com.google.common.io.Files.{toByteArray,readLines,asByteSource,asCharSource,asByteSink,asCharSink}
      - org.springframework.core.io.{FileSystemResource,PathResource,ClassPathResource,UrlResource,ResourceLoader.getResource}
      - org.springframework.util.{ResourceUtils.getFile,FileSystemUtils.deleteRecursively}
      - org.springframework.web.multipart.MultipartFile.transferTo
      - org.apache.commons.fileupload.FileItem.write
      - javax.servlet.http.Part.write
      - javax.servlet.ServletContext.getResource{,AsStream}
      - javax.servlet.{ServletRequest,ServletContext}.getRequestDispatcher
    category: path
  - { symbol: "java.nio.file.Files.{copy,move}", category: path, argument: 1 }
  - { symbol: "org.apache.commons.io.FileUtils.{copyFile,moveFile,copyDirectory}", category: path, argument: [0, 1] }
  - { symbol: "org.apache.commons.io.FileUtils.{copyInputStreamToFile,copyToFile}", category: path, argument: 1 }
  - symbol: java.io.{FileInputStream,FileOutputStream,FileReader,FileWriter}
    category: path
    unless: [{ matches: '^(java\.io\.)?FileDescriptor\.(in|out|err)$' }, { declared: ^FileDescriptor$ }]
  # These take a stream as well as a file.
  - symbol:
      - java.nio.file.Files.{copy,move}
      - java.io.{PrintWriter,PrintStream}
      - org.springframework.util.FileCopyUtils.copyToByteArray
    category: path
    unless:
      - { matches: 'Stream|Writer|System\.' }
      - { declared: (Stream|Writer)$ }
      - { named: "stream|writer|^(in|is|out|os)$" }
  - symbol: org.springframework.util.FileCopyUtils.copy
    category: path
    argument: 1
    unless: [{ argument: 1, matches: Stream|Writer }, { argument: 1, declared: (Stream|Writer)$ }]
  - {
      symbol: "java.io.File.{delete,createNewFile,mkdir,mkdirs,renameTo,list,listFiles,deleteOnExit,setExecutable,setWritable,setReadable}",
      category: path,
      argument: receiver,
    }
  - { symbol: java.io.File.renameTo, category: path }
  - { symbol: java.io.File.createTempFile, category: path, argument: 2 }
  - {
      symbol: ["java.lang.{Class,ClassLoader}.getResource{,AsStream}", "*.getResourceAsStream"],
      category: path,
      confidence: medium,
    }
  - symbol:
      - cn.hutool.core.io.FileUtil.{readBytes,readString,readUtf8String,readLines,readUtf8Lines,getInputStream,getOutputStream,del,touch,mkdir,ls,loopFiles}
      - jodd.io.FileUtil.{readBytes,readString,readLines,writeBytes,writeString,delete,deleteFile,deleteDir}
    category: path
  - {
      symbol: "cn.hutool.core.io.FileUtil.{writeBytes,writeString,writeUtf8String,writeFromStream,copy,move}",
      category: path,
      argument: 1,
    }
  - { symbol: java.io.File.exists, category: path, argument: receiver, severity: low, confidence: medium }

  - { symbol: "java.net.URL.{openConnection,openStream,getContent}", category: request, argument: receiver }
  - symbol:
      - java.net.{Socket,InetSocketAddress}
      - java.net.http.HttpRequest.newBuilder{,.uri,.GET.uri}
      - org.apache.http.client.methods.Http{Get,Post,Put,Patch,Delete,Head,Options}
      - org.apache.http.client.fluent.Request.{Get,Post,Put,Delete}
      - org.apache.commons.httpclient.methods.{Get,Post}Method
      - org.apache.commons.io.FileUtils.copyURLToFile
      - okhttp3.Request.Builder.url
      - com.squareup.okhttp.Request.Builder.url
      - retrofit2.Retrofit.Builder.baseUrl
      - org.jsoup.Jsoup.connect
      - com.auth0.jwk.{JwkProviderBuilder,UrlJwkProvider}
      - kong.unirest.Unirest.{get,post,put,delete}
      - cn.hutool.http.{HttpUtil,HttpRequest}.{get,post,put,delete,of,createGet,createPost}
      - cn.hutool.http.HttpUtil.download{,File,FileFromUrl,Bytes,String}
      - jodd.io.NetUtil.download{Bytes,String,File}
      - jodd.http.HttpRequest.{get,post,put,delete}
      - com.google.common.io.Resources.{toByteArray,toString,readLines}
      - org.apache.hc.client5.http.fluent.Request.{get,post,put,delete}
      - javax.ws.rs.client.{Client,ClientBuilder.newClient}.target
      - org.springframework.web.client.RestTemplate.{getForObject,getForEntity,postForObject,postForEntity,postForLocation}
      - org.springframework.web.client.RestTemplate.{exchange,execute,put,delete,patchForObject,headForHeaders}
      - org.springframework.web.{client.RestClient,reactive.function.client.WebClient}.{uri,create,builder.baseUrl}
      - java.sql.DriverManager.getConnection
    category: request
    when: { present: true }
  - { symbol: javax.imageio.ImageIO.read, category: request, when: { matches: '^java\.net\.URL' } }

sanitizers:
  - symbol:
      - java.io.File.getName
      - java.nio.file.Path.getFileName
      - org.apache.commons.io.FilenameUtils.{getName,getBaseName}
      - org.springframework.util.StringUtils.getFilename
      - com.google.common.io.Files.getNameWithoutExtension
    ensures: file_name
    without: /
  - symbol:
      - org.apache.commons.io.FilenameUtils.getExtension
      - org.springframework.util.StringUtils.getFilenameExtension
      - com.google.common.io.Files.getFileExtension
    ensures: file_name
    without: /.
