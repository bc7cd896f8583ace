package com.acme.shop;

import com.acme.common.RequestTrace;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.EnableScheduling;

@SpringBootApplication
@EnableScheduling
public class ShopApplication {
    public static void main(String[] args) {
        SpringApplication application = new SpringApplication(ShopApplication.class);
        application.setDefaultProperties(Map.of(
                "server.address", "127.0.0.1",
                "server.port", "0",
                "server.tomcat.threads.max", "60",
                "spring.datasource.hikari.maximum-pool-size", "6",
                "spring.main.banner-mode", "off",
                "logging.level.root", "warn"));
        System.out.println("READY " + application.run(args).getEnvironment().getProperty("local.server.port"));
    }

    @Bean
    Filter tracing() {
        return (request, response, chain) -> {
            try (RequestTrace trace = RequestTrace.open(((HttpServletRequest) request).getRequestURI())) {
                chain.doFilter(request, response);
            }
        };
    }
}
