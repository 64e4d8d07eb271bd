FROM python:3.11-slim-bookworm

# The usual torch brings CUDA. The index of PyTorch's CPU builds, given here, saves gigabytes.
ARG TORCH_INDEX_URL=

COPY requirements.txt /tmp/
RUN pip install --no-cache-dir ${TORCH_INDEX_URL:+--index-url "$TORCH_INDEX_URL"} \
        "$(grep '^torch==' /tmp/requirements.txt)" \
    && pip install --no-cache-dir --requirement /tmp/requirements.txt \
    && python -m spacy download en_core_web_sm

COPY . /tmp/tagmend
RUN pip install --no-cache-dir --no-deps /tmp/tagmend \
    && rm -rf /tmp/tagmend \
    && useradd --uid 1000 --create-home tagmend \
    && install -d -o tagmend -m 700 /data /data/home /data/artefacts /data/pretrained

USER 1000
ENV TAGMEND_HOME=/data/home TAGMEND_ARTEFACTS=/data/artefacts HF_HOME=/data/pretrained
WORKDIR /data/home
EXPOSE 8000
ENTRYPOINT ["tagmend"]
CMD ["serve", "--host", "0.0.0.0"]
