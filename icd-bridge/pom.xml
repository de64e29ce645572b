<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.bromo</groupId>
    <artifactId>bromo</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>icd-bridge</artifactId>
  <description>The shared library that the Vulkan loader opens, and the JVM behind it</description>

  <dependencies>
    <dependency>
      <groupId>org.bromo</groupId>
      <artifactId>device</artifactId>
    </dependency>
    <dependency>
      <groupId>org.lwjgl</groupId>
      <artifactId>lwjgl-vulkan</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <configuration>
          <rules>
            <bannedDependencies>
              <includes>
                <include>org.bromo:pipeline</include>
                <include>org.bromo:rasterizer</include>
                <include>org.bromo:device</include>
              </includes>
            </bannedDependencies>
          </rules>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
