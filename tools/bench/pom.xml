<!-- Only names the jars of JDK Mission Control's rules, which the benchmark times. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>jfr2heatmap</groupId>
  <artifactId>benchmark</artifactId>
  <version>1</version>
  <dependencies>
    <dependency><groupId>org.openjdk.jmc</groupId><artifactId>flightrecorder.rules.jdk</artifactId><version>9.1.2</version></dependency>
  </dependencies>
</project>
