# Calls that are flaws by themselves. Options such as `HttpOnly = false` are in the table that all languages share.
language: csharp

checks:
  - symbol: "System.Security.Cryptography.{MD5,SHA1}{.Create,.HashData,CryptoServiceProvider,Managed}"
    category: weak_hash
  - { symbol: "System.Security.Cryptography.{SHA256,SHA512}.{Create,HashData}", category: fast_hash }
  - { symbol: "System.Security.Cryptography.{DES,TripleDES,RC2}{.Create,CryptoServiceProvider}", category: weak_cipher }
  - { symbol: "System.Random{,.Shared}.{Next,NextDouble,NextBytes,NextInt64}", category: predictable_value }
