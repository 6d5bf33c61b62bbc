import { test } from 'vitest';
import { expectLevels } from '../../../../test/support/access.js';

const SECURITY = {
  'security/pom.xml': '<project><artifactId>security</artifactId></project>',
  'security/src/main/java/Lifted.java': `import org.springframework.boot.context.properties.ConfigurationProperties;
@ConfigurationProperties(prefix = "door.lifted") class Lifted { private java.util.List<String> publicPaths; }`,
  'security/src/main/java/Door.java': `import org.springframework.security.config.annotation.web.builders.HttpSecurity;
class Door {
  private Lifted lifted;
  Object chain(HttpSecurity http) {
    var registry = http.authorizeRequests();
    for (String path : lifted.getPublicPaths()) registry.antMatchers(path).permitAll();
    registry.anyRequest().authenticated();
    return http.build();
  }
}`,
};

function service(name: string, dependency: string, lifted: string, paths: string[]): Record<string, string> {
  const methods = paths.map((path, index) => `@GetMapping("${path}") String get${index}() { return ""; }`);
  return {
    [`${name}/pom.xml`]: `<project><dependency><artifactId>${dependency}</artifactId></dependency></project>`,
    [`${name}/src/main/resources/application.yml`]: `door:\n  lifted:\n    public-paths:\n      - ${lifted}`,
    [`${name}/src/main/java/${name}.java`]: `import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.*;
@SpringBootApplication @RestController class ${name} { ${methods.join('\n')} }`,
  };
}

test('a shared filter chain guards the services that depend on it, each with its own list of public paths', async () => {
  await expectLevels(
    {
      ...SECURITY,
      ...service('Shop', 'security', '/goods/**', ['/goods/a-open', '/b-user']),
      ...service('Office', 'security', '/login', ['/goods/c-user']),
      ...service('Search', 'lucene', '/login', ['/d-open']),
    },
    4,
  );
});
