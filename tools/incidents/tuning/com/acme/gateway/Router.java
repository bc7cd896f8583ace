package com.acme.gateway;

import com.acme.common.Flags;
import com.acme.common.RequestTrace;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Quotes are answered on the event loop; whatever may block goes to a worker. */
@ChannelHandler.Sharable
final class Router extends SimpleChannelInboundHandler<FullHttpRequest> {
    private final ExecutorService workers = Executors.newFixedThreadPool(16, new DefaultThreadFactory("route-worker"));
    private final Quotes quotes = new Quotes();
    private final Orders orders = new Orders();
    private final Risk risk = new Risk();
    private final Alerts alerts = new Alerts();

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
        String uri = request.uri();
        if (uri.startsWith("/quotes")) serve(context, uri);
        else workers.execute(() -> serve(context, uri));
    }

    private void serve(ChannelHandlerContext context, String uri) {
        try (RequestTrace trace = RequestTrace.open(uri)) {
            String[] parts = uri.split("/");
            byte[] body = String.valueOf(dispatch(parts[1], parts[2])).getBytes(StandardCharsets.UTF_8);
            FullHttpResponse response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK, Unpooled.wrappedBuffer(body));
            HttpUtil.setContentLength(response, body.length);
            context.writeAndFlush(response);
        }
    }

    private Object dispatch(String resource, String argument) {
        return switch (resource) {
            case "quotes" -> quotes.book(Integer.parseInt(argument));
            case "history" -> quotes.replayTicks(Integer.parseInt(argument));
            case "orders" -> orders.submit(Integer.parseInt(argument));
            case "cancel" -> orders.cancel(Integer.parseInt(argument));
            case "fix" -> orders.countFields(argument);
            case "risk" -> risk.valueAtRisk(Integer.parseInt(argument));
            case "alerts" -> alerts.subscribe(Integer.parseInt(argument));
            case "flags" -> Flags.toggle(argument);
            default -> throw new IllegalArgumentException(resource);
        };
    }
}
