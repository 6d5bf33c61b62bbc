language: java

returns:
  - { symbol: "java.security.SecureRandom.getInstance{,Strong}", type: java.security.SecureRandom }
  - { symbol: java.util.concurrent.ThreadLocalRandom.current, type: java.util.Random }
  - { symbol: java.security.MessageDigest.getInstance, type: java.security.MessageDigest }

aliases:
  - { symbol: java.util.SplittableRandom, is: java.util.Random }

builtins:
  - { symbol: java.util.Properties.getProperty, does: setting }

checks:
  - symbol: [java.security.MessageDigest.getInstance, org.apache.commons.codec.digest.DigestUtils.getDigest]
    category: weak_hash
    when: { matches: "^(MD[245]|SHA-?1?)$" }
  - symbol:
      - org.apache.commons.codec.digest.DigestUtils.{md2,md5,sha,sha1}{,Hex}
      - org.springframework.util.DigestUtils.md5Digest{,AsHex}
      - org.springframework.security.crypto.password.{Md4,MessageDigest,LdapSha}PasswordEncoder
      - com.google.common.hash.Hashing.{md5,sha1}
    category: weak_hash
  # A cipher's name with no mode means ECB.
  - symbol: javax.crypto.Cipher.getInstance
    category: weak_cipher
    when:
      {
        matches: '^((DES|DESede|TripleDES|RC2|RC4|ARCFOUR|Blowfish)(/|$)|AES(_\d+)?(/ECB|$)|PBEWith.*(DES|RC[24])|RSA/.*/NoPadding)',
      }
  - { symbol: javax.crypto.NullCipher, category: weak_cipher }
  - symbol: javax.servlet.ServletResponse.addCookie
    category: insecure_cookie
    when: { history: 'Cookie\(' }
    unless: { history: 'setSecure\(([^f]|f[^a])|setMaxAge\(0\)' }
  - {
      symbol: "org.springframework.http.ResponseCookie.from{,.httpOnly,.path}.secure",
      category: insecure_cookie,
      when: { equals: false },
    }

sources:
  - symbol:
      - java.lang.{Math,StrictMath}.random
      - java.util.Random.{nextInt,nextLong,nextFloat,nextDouble,nextGaussian,ints,longs}
      - org.apache.commons.lang.RandomStringUtils.random{,Alphabetic,Alphanumeric,Ascii,Numeric}
      - org.apache.commons.lang.{,math.}RandomUtils.next{Int,Long,Bytes}
    origin: random
  - { symbol: java.util.Random.nextBytes, origin: random, into: 0 }

sinks:
  - {
      symbol: [javax.servlet.http.Cookie, org.springframework.http.ResponseCookie.from, javax.ws.rs.core.NewCookie],
      category: weak_random,
      argument: 1,
    }
  - {
      symbol: ["javax.crypto.spec.{SecretKeySpec,IvParameterSpec}", java.security.SecureRandom.setSeed],
      category: weak_random,
    }
  - { symbol: "javax.crypto.spec.{GCMParameterSpec,PBEKeySpec}", category: weak_random, argument: 1 }
  - {
      symbol: "javax.servlet.http.HttpSession.{setAttribute,putValue}",
      category: trust_boundary,
      argument: [0, 1],
      shallow: true,
    }
